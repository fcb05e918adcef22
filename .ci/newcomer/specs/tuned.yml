kind: instructions
extends: znver3
forms:
  - {form: imul gpr gpr, latency: 7}
