# What Intel documents of Broadwell.
kind: instructions
extends: llvm/broadwell
layers: [designs/haswell]
