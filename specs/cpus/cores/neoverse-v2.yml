# Arm's Neoverse V2.
kind: instructions
name: neoverse-v2
extends: llvm/neoverse-v2
layers: [designs/neoverse-v]
origin: documented
credit: Arm's optimisation guide
corrections:
  - {form: "[setf8, setf16, rmif, cfinv] ...", latency: 1, throughput: 1}
