# A made-up core with round figures, so that each expected bound can be worked out by hand.
kind: instructions
name: round
isa: x86
issue_width: 4
eliminates_integer_moves: true
fuses_branches: true
ports: [0, 1, 2, 3, 4, 5]
load:
  - {register: '*', ports: 1*p3, latency: 4}
store:
  - {register: '*', ports: 1*p4}
forms:
  - {form: "mov mem gpr", ports: 1*p3, latency: 4}
  - {form: "mov gpr mem", ports: 1*p4, latency: 1}
  - {form: "[add, sub, xor, cmp, mov] gpr gpr | imd gpr", ports: 1*p012, latency: 1}
  - {form: "lea mem gpr", ports: 1*p12, latency: 1}
  - {form: "popcnt gpr gpr", ports: 1*p01, latency: 1}
  - {form: "adc gpr gpr", ports: 1*p012, latency: 2}
  - {form: "[inc, dec] gpr", ports: 1*p012, latency: 1}
  - {form: "imul gpr gpr", ports: 1*p0, latency: 3}
  - {form: "div gpr", ports: 20*p0, latency: 20}
  - {form: "[jne, je, jae, jmp, call] label", ports: 1*p5, latency: 1}
  - {form: "jmp gpr | mem", ports: 1*p5, latency: 1}
  - {form: "[ret, nop, cltq]", ports: 1*p5, latency: 1}
