kind: instructions
name: apple-m1
isa: x86
ports: [0]
