kind: table
name: Gpu
rows: gpus.csv
key: name
columns:
  - {name: name, type: str}
  - {name: vendor, type: enum}
  - {name: memory_gb, type: u16, from: Memory (GB)}
  - {name: fp8_tflops, type: f32, optional: true}
indexes: [vendor]
