# Intel's Skylake, and its successors up to Comet Lake.
kind: instructions
name: skylake
extends: published/skylake
