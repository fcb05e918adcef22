kind: instructions
name: Kept core
extends: base.yml
layers: [layer.yml]
more_ports: [3]
remap:
  - {with: gpr, ports: {p01: 1*p013}}
lacks: [vaddpd zmm zmm zmm]
