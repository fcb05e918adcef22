# AMD's Zen 3.
kind: instructions
name: znver3
extends: published/zen3
layers: [measured/zen3]
