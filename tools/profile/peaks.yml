# What GPUs can do at most, from NVIDIA's and AMD's data sheets: TFLOP/s without sparsity, and GB/s.
# `fp64` and `fp32` are of the fastest unit with full precision, and `byte` is FP8 or else INT8.
kind: table
name: Sheet
key: name
columns:
  - {name: name, type: str}
  - {name: words, type: [str], help: "All are in the device's name. The row with the most counts."}
  - {name: chip, type: str, optional: true, help: "Compute units by GiB, for a device without a telling name."}
  - {name: fp64, type: f32, optional: true}
  - {name: fp32, type: f32}
  - {name: tf32, type: f32, optional: true}
  - {name: half, type: f32}
  - {name: byte, type: f32, optional: true}
  - {name: bandwidth, type: f32}
rows:
  - {name: v100, words: [v100], fp64: 7.8, fp32: 15.7, half: 125, bandwidth: 900}
  - {name: v100-pcie, words: [v100, pcie], fp64: 7, fp32: 14, half: 112, bandwidth: 900}
  - {name: v100s, words: [v100s], fp64: 8.2, fp32: 16.4, half: 130, bandwidth: 1134}
  - {name: t4, words: [t4], fp32: 8.1, half: 65, byte: 130, bandwidth: 320}
  - {name: a10, words: [a10], fp32: 31.2, tf32: 62.5, half: 125, byte: 250, bandwidth: 600}
  - {name: a100-40gb, words: [a100, 40gb], fp64: 19.5, fp32: 19.5, tf32: 156, half: 312, byte: 624, bandwidth: 1555}
  - {name: a100, words: [a100, 80gb], fp64: 19.5, fp32: 19.5, tf32: 156, half: 312, byte: 624, bandwidth: 2039}
  - {name: a100-pcie, words: [a100, 80gb, pcie], fp64: 19.5, fp32: 19.5, tf32: 156, half: 312, byte: 624, bandwidth: 1935}
  - {name: a30, words: [a30], fp64: 10.3, fp32: 10.3, tf32: 82, half: 165, byte: 330, bandwidth: 933}
  - {name: l40, words: [l40], fp32: 90.5, tf32: 90.5, half: 181, byte: 362, bandwidth: 864}
  - {name: l4, words: [l4], fp32: 30.3, tf32: 60, half: 121, byte: 242, bandwidth: 300}
  - {name: l40s, words: [l40s], fp32: 91.6, tf32: 183, half: 362, byte: 733, bandwidth: 864}
  - {name: a6000, words: [a6000], fp32: 38.7, tf32: 77.4, half: 154.8, byte: 309.7, bandwidth: 768}
  - {name: rtx3090, words: [rtx, "3090"], fp32: 35.6, tf32: 35.6, half: 142, byte: 284, bandwidth: 936}
  - {name: rtx4090, words: [rtx, "4090"], fp32: 82.6, tf32: 82.6, half: 330.3, byte: 660.6, bandwidth: 1008}
  - {name: h100, words: [h100], fp64: 67, fp32: 67, tf32: 494.7, half: 989.4, byte: 1978.9, bandwidth: 3350}
  - {name: h100-pcie, words: [h100, pcie], fp64: 51, fp32: 51, tf32: 378, half: 756, byte: 1513, bandwidth: 2000}
  - {name: h100-nvl, words: [h100, nvl], fp64: 60, fp32: 60, tf32: 417.5, half: 835.5, byte: 1670.5, bandwidth: 3900}
  - {name: h200, words: [h200], fp64: 67, fp32: 67, tf32: 494.7, half: 989.4, byte: 1978.9, bandwidth: 4800}
  - {name: h200-nvl, words: [h200, nvl], fp64: 60, fp32: 60, tf32: 417.5, half: 835.5, byte: 1670.5, bandwidth: 4800}
  - {name: gh200, words: [gh200], fp64: 67, fp32: 67, tf32: 494.7, half: 989.4, byte: 1978.9, bandwidth: 4000}
  - {name: gh200-144g, words: [gh200, 144g], fp64: 67, fp32: 67, tf32: 494.7, half: 989.4, byte: 1978.9, bandwidth: 4900}
  - {name: b200, words: [b200], fp64: 37, fp32: 75, tf32: 1100, half: 2250, byte: 4500, bandwidth: 7700}
  - {name: gb200, words: [gb200], fp64: 40, fp32: 80, tf32: 1250, half: 2500, byte: 5000, bandwidth: 8000}
  - {name: mi210, words: [mi210], fp64: 45.3, fp32: 45.3, half: 181, byte: 181, bandwidth: 1638}
  # A profile shows each of these two cards as two devices. The figures are of one.
  - {name: mi250, words: [mi250], chip: 104x64, fp64: 45.3, fp32: 45.3, half: 181, byte: 181, bandwidth: 1638}
  - {name: mi250x, words: [mi250x], chip: 110x64, fp64: 47.9, fp32: 47.9, half: 191.5, byte: 191.5, bandwidth: 1638}
  - {name: mi300a, words: [mi300a], chip: 228x128, fp64: 122.6, fp32: 122.6, tf32: 490.3, half: 980.6, byte: 1961.2, bandwidth: 5300}
  - {name: mi300x, words: [mi300x], chip: 304x192, fp64: 163.4, fp32: 163.4, tf32: 653.7, half: 1307.4, byte: 2614.9, bandwidth: 5300}
  - {name: mi325x, words: [mi325x], chip: 304x256, fp64: 163.4, fp32: 163.4, tf32: 653.7, half: 1307.4, byte: 2614.9, bandwidth: 6000}
  - {name: mi350x, words: [mi350x], fp64: 72.1, fp32: 144.2, half: 2306.9, byte: 4614, bandwidth: 8000}
  - {name: mi355x, words: [mi355x], fp64: 78.6, fp32: 157.3, half: 2516.6, byte: 5033.2, bandwidth: 8000}
