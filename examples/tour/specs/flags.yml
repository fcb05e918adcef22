kind: flags
sources: [toy-gcc.txt]
