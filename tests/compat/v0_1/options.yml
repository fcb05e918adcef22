kind: options
choices:
  - name: Partials
    values: [half, {name: float, aliases: [single], help: 32-bit sums.}]
structs:
  - name: Tiling
    fields:
      - {key: sizes, type: Vec<u32>, default: [64, 64], range: 1..=65536}
  - name: Plan
    help: How to run a multiplication.
    fields:
      - {key: memoryProportion, type: f64, default: 0.6, range: 0..=1, help: Share of tile memory.}
      - {key: partialsType, type: Partials, default: float}
      - {key: tiling, type: Tiling}
      - {key: threads, type: Option<u8>, aliases: [jobs]}
      - {key: log, name: log_file, type: String, default: plan.log, untracked: true}
