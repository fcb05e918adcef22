# The big core of Intel's Arrow Lake.
kind: instructions
name: arrowlake
extends: published/lion-cove
