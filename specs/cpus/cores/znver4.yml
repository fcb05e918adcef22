# AMD's Zen 4.
kind: instructions
name: znver4
extends: published/zen4
layers: [measured/zen-alu, measured/zen4]
