# Intel's Ice Lake-SP.
kind: instructions
name: icelake-server
extends: published/sunny-cove
layers: [designs/second-fma]
