# What AMD documents of Zen 2: two loads and a store a cycle.
kind: instructions
extends: llvm/znver2
origin: documented
credit: AMD's layout
issue_width: 5
more_ports: [FPDivider, Load0, Load1, Store]
resources: [Divider, FPDivider, Multiplier, Load0, Load1, Store]
groups: {AGU: [AGU0, AGU1, AGU2], Load: [Load0, Load1]}
load:
  - {register: gpr, ports: 1*pAGU+1*pLoad, latency: 4, slots: 0}
  - {register: '*', ports: 1*pAGU+1*pLoad, latency: 7, slots: 0}
store:
  - {register: '*', ports: 1*pAGU+1*pStore, slots: 1}
corrections:
  # The low half of a product comes a cycle before the high half.
  - {form: "[mul, imul] r64", latency: 4, between: {any -> rax: 3}}
  - {form: mulx r64 r64 r64, latency: 4, between: {any -> 2: 3}}
