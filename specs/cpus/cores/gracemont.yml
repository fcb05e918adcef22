# The little core of Intel's Alder Lake.
kind: instructions
name: gracemont
extends: published/gracemont
