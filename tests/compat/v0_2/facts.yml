kind: instructions
extends: base.yml
origin: documented
credit: A manual
issue_width: 2
in_order: true
failed_forwarding: 12
closed_by_512: [1]
zero_idioms: [XOR, sub]
fusing: []
forms:
  - {form: lea mem gpr, ports: 1*p0, also: 1*p1, latency: 2, between: {index -> any: 1}}
