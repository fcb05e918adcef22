# What Intel documents of Skylake.
kind: instructions
extends: llvm/skylake
layers: [designs/haswell]
origin: documented
credit: Intel's layout
reorder_window: 224
scheduler_size: 97
store_queue: 56
fetch_width: 6
false_dependencies: [popcnt]
# As `specbake measure` finds them on the server core.
integer_forwarding: 4.333
vector_forwarding: 5
