kind: table
name: Device
rows: devices.csv
key: name
ignore_case: true
aliases: other_names
covers: [first, last]
indexes: [type, lanes, note]
variants: DeviceId
columns:
  - {name: name, type: str}
  - {name: other_names, type: [str]}
  - {name: maker, type: ref, table: makers.yml}
  - {name: type, type: enum, enum: Sort, values: [{name: gpu, aliases: graphics, variant: GPU}, nic, disk]}
  - {name: first, type: i32, from: span}
  - {name: last, type: i32, from: span}
  - {name: lanes, type: [u8], range: 1..=16, optional: true}
  - {name: watts, type: f32, default: 75}
  - {name: serial, type: u128, unique: true}
  - {name: mark, type: char}
  - {name: sold, type: bool}
  - {name: note, type: str, optional: true}
  - {name: needs, type: [ref]}
