# What AMD documents of Zen 3: three accesses a cycle, of which two may be vector loads, or stores,
# and one a vector store.
kind: instructions
extends: llvm/znver3
origin: documented
credit: AMD's layout
reorder_window: 256
scheduler_size: 96
store_queue: 64
fetch_width: 7
taken_branch_cycles: 1
microcode_slots: 3
renamed_forwarding: 0
integer_forwarding: 6
vector_forwarding: 9
failed_forwarding: 18
failed_narrow_forwarding: 25
update_forwarding: 5
index_latency: 1
cache_block: 32
narrow_store_cycles: 3
skips_scalar_merges: true
bypassed_domains: [integer, integer_multiply, logic, shuffle]
bypass_latency: 1
breaking_idioms: [sbb, cmp, pcmpeqb, vpcmpeqb, pcmpeqd, vpcmpeqd, vpsubusb]
fusing: [cmp, test, add, sub, and, or, xor, inc, dec]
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
  # The ALUs work out `lea`. With three parts it is two micro-operations, and the index joins the second.
  - {form: "lea mem r32 | mem r64", ports: 1*pALU0123}
  - {form: "lea mem{base,index,offset,symbol} r32 | mem{base,index,offset,symbol} r64", ports: 2*pALU0123, latency: 2, between: {index -> any: 1}}
