kind: table
name: Call
rows: rows.csv
key: name
columns: [{name: name, type: str}, {name: number, type: u8}]
