kind: flags
sources: [flags-help.txt] # for an installed GCC, `compiler: gcc`
