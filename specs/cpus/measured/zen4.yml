# Zen 4, as `specbake measure` finds it.
kind: instructions
isa: x86
origin: measured
credit: specbake measure
fetch_width: 9
renamed_forwarding: 0
integer_forwarding: 6
update_forwarding: 5
vector_forwarding: 9
failed_forwarding: 19
failed_narrow_forwarding: 19
bypass_latency: 0
bypassed_domains: []
