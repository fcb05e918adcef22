# Intel's Skylake-SP and Skylake-X.
kind: instructions
name: skylake-avx512
extends: published/skylake-server
