# AMD's Zen 4.
kind: instructions
name: znver4
extends: published/zen4
