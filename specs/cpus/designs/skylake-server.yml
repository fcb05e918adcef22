# What Intel documents of Skylake's server core, which Cascade Lake has too.
kind: instructions
extends: llvm/skylake-avx512
layers: [designs/skylake]
origin: documented
credit: Intel's layout
# As `specbake measure` finds them.
integer_forwarding: 4.333
vector_forwarding: 5
load:
  - {register: zmm, ports: 1*p23, latency: 7, slots: 0}
