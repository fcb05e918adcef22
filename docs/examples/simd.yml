kind: kernels
kernels:
  - dot avx512 ALL_LAYOUT dot_avx512 float
  - dot avx2 ALL_LAYOUT dot_avx2 float double
  - dot neon ALL_LAYOUT dot_neon float
  - dot scalar ALL_LAYOUT dot_scalar
fallback: [avx512, avx2, neon, scalar]
requires:
  avx512: [avx512f, avx512bw]
  avx2: [avx2, fma]
  neon: neon
