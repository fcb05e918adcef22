# Intel's Tiger Lake.
kind: instructions
name: tigerlake
extends: llvm/tigerlake
layers: [designs/sunny-cove, published/sunny-cove, published/willow-cove]
