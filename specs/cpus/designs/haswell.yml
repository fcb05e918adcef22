# What Intel documents of Haswell. Its successors start from this.
kind: instructions
extends: llvm/haswell
origin: documented
credit: Intel's layout
issue_width: 4
unfuses_indexed: true
reorder_window: 192
scheduler_size: 60
store_queue: 42
picks_ports_at_issue: true
alternates_ports: true
taken_branch_cycles: 2
microcode_slots: 5
fuses_by_condition: true
fusing: [cmp, test, add, sub, and, inc, dec]
zero_idioms: [xor, sub, pxor, vpxor, vpxord, vpxorq, xorps, xorpd, vxorps, vxorpd,
  psubb, psubw, psubd, psubq, vpsubb, vpsubw, vpsubd, vpsubq, pcmpgtb, pcmpgtw, pcmpgtd, pcmpgtq, vpcmpgtb, vpcmpgtw, vpcmpgtd, vpcmpgtq]
breaking_idioms: [pcmpeqb, pcmpeqw, pcmpeqd, pcmpeqq, vpcmpeqb, vpcmpeqw, vpcmpeqd, vpcmpeqq]
false_dependencies: [popcnt, lzcnt, tzcnt]
integer_forwarding: 5
vector_forwarding: 6
failed_forwarding: 15
cache_block: 64
bypass_latency: 1
bypassed_domains: [integer]
corrections:
  # The low half of a product comes a cycle before the high half.
  - {form: "[mul, imul] r64", latency: 4, between: {any -> rax: 3}}
  - {form: mulx r64 r64 r64, latency: 4, between: {any -> 2: 3}}
