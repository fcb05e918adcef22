# Intel's Sapphire Rapids.
kind: instructions
name: sapphirerapids
extends: published/golden-cove
layers: [designs/second-fma]
