# AMD's Zen 2.
kind: instructions
name: znver2
extends: published/zen2
