kind: table
name: Maker
key: id
indexes: [flagship]
columns:
  - {name: id, type: u16}
  - {name: name, type: str}
  - {name: flagship, type: ref, table: devices.yml, optional: true}
rows:
  - [0x10de, Green, big]
  - [0x1002, Red]
  - [0x8086, Blue, SMALL]
