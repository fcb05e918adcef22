# AMD's Zen 1.
kind: instructions
name: znver1
extends: published/zen1
