# Intel's Broadwell.
kind: instructions
name: broadwell
extends: published/broadwell
