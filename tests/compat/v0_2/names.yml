kind: columns
name: Col
serde: true
clap: true
columns:
  - {name: gpu, variant: GPUTime}
  - {name: 3.10}
