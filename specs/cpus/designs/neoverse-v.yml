# Figures of Neoverse V1 and V2 that LLVM 22 has wrong, as its later changes measured them.
kind: instructions
isa: aarch64
origin: measured
credit: the LLVM Project's later corrections
corrections:
  - {form: "fmulx h h h | s s s | d d d", latency: 3}
  - {form: "[fcvtas, fcvtau, fcvtms, fcvtmu, fcvtns, fcvtnu, fcvtps, fcvtpu, fcvtzs, fcvtzu] h h | s s", ports: "1*pV0,V2", latency: 3}
