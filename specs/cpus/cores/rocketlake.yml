# Intel's Rocket Lake.
kind: instructions
name: rocketlake
extends: llvm/icelake-client
layers: [designs/sunny-cove, published/sunny-cove, published/cypress-cove]
