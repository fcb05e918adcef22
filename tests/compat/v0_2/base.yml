kind: instructions
name: Kept base
isa: x86
source: invented
ports: [0, 1, 2, DIV]
resources: [DIV]
load: {ports: 1*p2, latency: 4, slots: 0}
forms:
  - {form: add gpr gpr, ports: 1*p01, latency: 1, slots: 1}
  - {form: mul r64, ports: 2*p1, latency: 4, slots: 2, between: {any -> rax: 3}}
  - {form: div r64, ports: 2x3*p0+10*pDIV, latency: 18}
  - {form: vaddpd ymm ymm ymm, ports: 1*p1, latency: 3, between: {any -> own_domain: 2}}
