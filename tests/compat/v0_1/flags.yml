kind: flags
sources: [flags.txt]
