kind: instructions
name: Toy core
isa: x86
ports: [0, 1, 2, 3, 4, 5, DIV]
issue_width: 4
load:
  - {register: gpr, ports: 1*p45, latency: 4}
  - {ports: 1*p45, latency: 6}
store: {ports: 1*p5}
forms:
  - {form: "[add, sub, and, or, xor, cmp] gpr gpr | imd gpr", ports: 1*p0123, latency: 1}
  - {form: mov gpr gpr | imd gpr, ports: 1*p0123, latency: 1}
  - {form: imul gpr gpr, ports: 1*p1, latency: 3}
  - {form: div r32, ports: 1*p0+6*pDIV, latency: 12, uops: 2}
  - {form: div r64, ports: 1*p0+10*pDIV, latency: 18, uops: 2}
  - {form: "[je, jne] label", ports: 1*p0, latency: 1}
  - {form: "[vaddpd, vaddps] xmm xmm xmm | ymm ymm ymm", ports: 1*p23, latency: 3}
  - {form: vfmadd231pd ymm ymm ymm, ports: 1*p01, latency: 4}
