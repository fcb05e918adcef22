# What AMD documents of every Zen.
kind: instructions
isa: x86
origin: documented
credit: AMD's layout
picks_ports_at_issue: true
microcode_slots: 3
index_latency: 1
cache_block: 32
skips_scalar_merges: true
bypass_latency: 1
bypassed_domains: [integer, integer_multiply, logic, shuffle]
zero_idioms: [xor, sub, pxor, vpxor, vpxord, vpxorq, xorps, xorpd, vxorps, vxorpd]
breaking_idioms: [sbb, cmp, pandn, vpandn, vpandnd, vpandnq, andnps, andnpd, vandnps, vandnpd,
  psubsb, psubsw, psubusb, psubusw, vpsubsb, vpsubsw, vpsubusb, vpsubusw,
  psubb, psubw, psubd, psubq, vpsubb, vpsubw, vpsubd, vpsubq, pcmpgtb, pcmpgtw, pcmpgtd, pcmpgtq, vpcmpgtb, vpcmpgtw, vpcmpgtd, vpcmpgtq,
  pcmpeqb, pcmpeqw, pcmpeqd, pcmpeqq, vpcmpeqb, vpcmpeqw, vpcmpeqd, vpcmpeqq]
corrections:
  # The low half of a product comes a cycle before the high half.
  - {form: "[mul, imul] r64", latency: 4, between: {any -> rax: 3}}
  - {form: mulx r64 r64 r64, latency: 4, between: {any -> 2: 3}}
  - {form: nop ..., ports: ""}
