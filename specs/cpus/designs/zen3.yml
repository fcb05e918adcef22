# What AMD documents of Zen 3: three accesses a cycle, of which two may be vector loads, or stores,
# and one a vector store.
kind: instructions
extends: llvm/znver3
origin: documented
credit: AMD's layout
more_ports: [Divider, FPDivider]
groups:
  AGU: [AGU0, AGU1, AGU2]
  Load01: [Load.0, Load.1]
resources: [Divider, FPDivider, LSU, Load, Store, FPSt]
load:
  - {register: gpr, ports: 1*pAGU+1*pLSU+1*pLoad, latency: 4, slots: 0}
  - {register: '*', ports: 1*pAGU+1*pLSU+1*pLoad01, latency: 7, slots: 0}
store:
  - {register: gpr, ports: 1*pAGU+1*pLSU+1*pStore, slots: 1}
  - {register: '*', ports: 1*pAGU+1*pLSU+1*pStore+1*pFP45+1*pFPSt, slots: 1}
corrections:
  # The low half of a product comes a cycle before the high half.
  - {form: "[mul, imul] r64", latency: 4, between: {any -> rax: 3}}
  - {form: mulx r64 r64 r64, latency: 4, between: {any -> 2: 3}}
