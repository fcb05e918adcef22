# What Intel documents of Golden Cove, the big core of Alder Lake and the core of Sapphire Rapids.
kind: instructions
extends: llvm/sapphirerapids
layers: [designs/haswell]
origin: documented
credit: Intel's layout
issue_width: 6
more_ports: [Divider, FPDivider]
resources: [Divider, FPDivider]
load:
  - {register: gpr, ports: "1*p2,3,10", latency: 5, slots: 0}
  - {register: zmm, ports: 1*p23, latency: 7, slots: 0}
  - {register: ymm, ports: "1*p2,3,10", latency: 7, slots: 0}
  - {register: '*', ports: "1*p2,3,10", latency: 6, slots: 0}
