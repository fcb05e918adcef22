kind: table
name: Pair
key: [bus, id, label]
columns:
  - {name: bus, type: enum}
  - {name: id, type: i8}
  - {name: label, type: str}
  - {name: size, type: usize}
  - {name: ratio, type: f64}
rows:
  - {bus: pci, id: -1, label: 3.10, size: 4096, ratio: 0.1}
  - {bus: usb, id: -1, label: 3.10, size: 512, ratio: -2e300}
