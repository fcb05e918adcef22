kind: instructions
isa: x86
origin: measured
credit: A laboratory
corrections:
  - {form: div r64, throughput: 14}
  - {form: mul r64, ports: 1*p0+1*p1, inferred: [ports]}
