# What Intel documents of Haswell. Its successors start from this.
kind: instructions
extends: llvm/haswell
origin: documented
credit: Intel's layout
issue_width: 4
unfuses_indexed: true
corrections:
  # The low half of a product comes a cycle before the high half.
  - {form: "[mul, imul] r64", latency: 4, between: {any -> rax: 3}}
  - {form: mulx r64 r64 r64, latency: 4, between: {any -> 2: 3}}
