kind: flags
compiler: gcc
