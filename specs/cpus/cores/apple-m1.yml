# The big core of Apple's M1.
kind: instructions
name: apple-m1
extends: published/firestorm
