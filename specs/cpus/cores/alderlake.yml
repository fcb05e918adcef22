# The big core of Intel's Alder Lake.
kind: instructions
name: alderlake
extends: llvm/alderlake
layers: [designs/golden-cove, published/golden-cove]
