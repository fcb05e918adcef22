# What Intel documents of Sunny Cove, the core of Ice Lake, and of Willow Cove and Cypress Cove.
kind: instructions
extends: llvm/icelake-server
layers: [designs/haswell]
origin: documented
credit: Intel's layout
issue_width: 5
reorder_window: 352
scheduler_size: 160
store_queue: 72
false_dependencies: []
closed_by_512: [1]
# An update of the microcode turned it off.
eliminates_integer_moves: false
load:
  - {register: zmm, ports: 1*p23, latency: 7, slots: 0}
