# Intel's Haswell.
kind: instructions
name: haswell
extends: published/haswell
