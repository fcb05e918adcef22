# AMD's Zen 3.
kind: instructions
name: znver3
extends: published/zen3
