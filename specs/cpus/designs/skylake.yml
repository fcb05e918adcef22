# What Intel documents of Skylake.
kind: instructions
extends: llvm/skylake
layers: [designs/haswell]
