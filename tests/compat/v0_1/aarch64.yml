kind: instructions
isa: aarch64
ports: [I, L, V]
forms:
  - {form: add w w w, ports: 1*pI, latency: 1}
  - {form: add x x x, ports: 1*pI, latency: 2}
  - {form: ldr q mem, ports: 1*pL, latency: 3}
  - {form: "fmla v.4s v.4s v.s{lane}", ports: 1*pV, latency: 4}
  - {form: fmla v.4s v.4s v.4s, ports: 1*pV, latency: 5}
  - {form: fmla z.d p/m z.d z.d, ports: 2*pV, latency: 6}
