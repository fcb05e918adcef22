# The little core of Intel's Arrow Lake.
kind: instructions
name: skymont
extends: published/skymont
