# Zen 4, as `specbake measure` finds it.
kind: instructions
isa: x86
origin: measured
credit: specbake measure
fetch_width: 9
renamed_forwarding: 0
integer_forwarding: 6
update_forwarding: 5
vector_forwarding: 9
failed_forwarding: 19
failed_narrow_forwarding: 19
bypass_latency: 0
bypassed_domains: []
zero_idioms: [xor, sub, cmp, vpxor, vpxord, vpxorq, vxorps, vxorpd, vpandn, vpandnd, vpandnq,
  vandnps, vandnpd, vpsubb, vpsubw, vpsubd, vpsubq, vpcmpgtb, vpcmpgtw, vpcmpgtd, vpcmpgtq]
breaking_idioms: [sbb, pxor, xorps, xorpd, pandn, andnps, andnpd, psubd, psubb, psubw, psubq,
  psubusb, psubusw, psubsb, psubsw, vpsubusb, vpsubusw, vpsubsb, vpsubsw, pcmpgtd, pcmpgtb, pcmpgtw,
  pcmpgtq, pcmpeqd, pcmpeqb, pcmpeqw, pcmpeqq, vpcmpeqb, vpcmpeqw, vpcmpeqd, vpcmpeqq]
false_dependencies: [vpcompressb, vpcompressw, vpcompressd, vpcompressq, vcompressps, vcompresspd,
  vpexpandb, vpexpandw, vpexpandd, vpexpandq, vexpandps, vexpandpd]
