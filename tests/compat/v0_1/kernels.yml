kind: kernels
ops:
  - op: scale
    args: (Tensor x, Scalar(double) by = 1.0, int[] axes = {0, 1})
    output: Tensor(out)
    infer_meta: {func: SameShape}
    kernel: {func: scale}
kernels:
  - scale CPU ALL_LAYOUT scale_any float double int
  - scale CPU STRIDED scale_strided float
  - scale GPU ALL_LAYOUT scale_gpu float float16
  - {name: shape, function: read_shape, infer_meta: ShapeOf}
