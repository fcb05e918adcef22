# Intel's Ice Lake.
kind: instructions
name: icelake-client
extends: llvm/icelake-client
layers: [designs/sunny-cove, published/sunny-cove]
