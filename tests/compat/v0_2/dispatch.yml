kind: kernels
ops:
  - func: stretch(Tensor self, *, int[2]? by=None) -> (Tensor out, Tensor(a -> *)[])
    structured_delegate: stretch.out
    dispatch: {SparseCPU: stretch_sparse}
  - func: stretch.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
    dispatch: {"CPU, CUDA": stretch_out}
  - func: shrink.out(Tensor self, *, Tensor(a!) out) -> ()
kernels:
  - dot avx512 ALL_LAYOUT dot_avx512 float
  - dot avx2 ALL_LAYOUT dot_avx2 float double
  - dot scalar ALL_LAYOUT dot_scalar
  - sum avx2 ALL_LAYOUT sum_avx2
fallback: [avx512, avx2, scalar]
requires: {avx512: [avx512f, avx512bw], avx2: [avx2, fma]}
