kind: kernels
kernels:
  - shift CPU ALL_LAYOUT shift_any f32
  - scale CPU ALL_LAYOUT scale_any float
