kind: kernels
ops:
  - {op: relu, args: (Tensor x), output: Tensor(out), infer_meta: SameShape, kernel: relu}
kernels:
  - relu CPU ALL_LAYOUT relu_scalar float double
  - relu CPU PACKED relu_packed float
  - relu GPU ALL_LAYOUT relu_scalar float float16
