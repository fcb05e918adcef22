# AMD's Zen 5.
kind: instructions
name: znver5
extends: published/zen5
