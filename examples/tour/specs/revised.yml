kind: instructions
name: Toy core, revised
extends: core.yml
forms:
  - {form: vfmadd231pd ymm ymm ymm, from: [4, 4, 2]} # the accumulator is forwarded late
  - {form: popcnt gpr gpr, ports: 1*p1, latency: 3}
