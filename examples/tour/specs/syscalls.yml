kind: table
name: Syscall
help: A system call of Linux on x86-64.
rows: syscalls.csv
key: name
indexes: [group]
columns:
  - {name: name, type: str}
  - {name: number, type: u16, unique: true}
  - {name: group, type: enum}
  - {name: arguments, type: [str], separator: " "}
  - {name: replaced_by, type: ref, optional: true}
