kind: instructions
name: Kept core
source: invented
isa: x86
ports: [0, 1, 2, 3, DIV]
issue_width: 4
vector_bits: 512
fuses_branches: true
load:
  - {register: gpr, ports: 1*p23, latency: 4}
  - {ports: 1*p23, latency: 7}
store: {ports: 1*p3}
forms:
  - {form: "[add, sub] gpr gpr | imd gpr", ports: 1*p01, latency: 1}
  - {form: "[lock add] gpr mem", ports: 4*p0, latency: 20}
  - {form: div r32, ports: 1*p0+6*pDIV, latency: 12, uops: 2}
  - {form: div r64, ports: 1*p0+10*pDIV, latency: 18, uops: 2, origin: measured}
  - {form: "lea mem{noindex} gpr", ports: 1*p01, latency: 1}
  - {form: "lea mem{index} gpr", ports: 1*p1, latency: 2}
  - {form: jne label, ports: 1*p0}
  - {form: vfmadd231pd ymm ymm ymm, ports: 1*p01, from: [5, 5, 3]}
  - {form: "vaddpd zmm zmm zmm{z}", ports: 1*p0, latency: 6}
  - {form: vaddpd zmm zmm zmm, ports: 1*p0, latency: 4}
  - {form: vgf2p8affineinvqb imd xmm xmm xmm, ports: 1*p1, latency: 3}
