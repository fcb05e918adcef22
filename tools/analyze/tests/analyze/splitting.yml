kind: instructions
extends: core.yml
fuses_memory: true
unfuses_indexed: true
forms:
  - {form: vaddps xmm xmm xmm, ports: 1*p01, latency: 4}
