# Zen 3, from loops that each show one effect.
kind: instructions
isa: x86
layers: [measured/zen-alu]
origin: measured
credit: timed loops
fetch_width: 7
renamed_forwarding: 0
integer_forwarding: 6
update_forwarding: 5
vector_forwarding: 9
failed_forwarding: 18
failed_narrow_forwarding: 25
narrow_store_cycles: 3
