kind: instructions
isa: x86
ports: [0, 1]
forms:
  - {form: add gpr gpr, ports: 1*p07, latency: 1}
  - {form: vaddpd ymm ymmm ymm, ports: 1*p0, latency: 3}
  - {form: imul gpr gpr, ports: p1, latnecy: 3}
  - {form: div gpr, ports: 9*p0, latency: -2}
