kind: options
structs:
  - name: Plan
    fields:
      - {key: bands, type: u32}
      - {key: lanes, aliases: [bands], type: u32}
      - {key: share, type: f64, default: 1.5, range: 0..=1}
      - {key: depth, type: u8, defualt: 1}
