# Sweep: one 128x128 array or sixteen of 32x32, with the same PEs, lanes and SRAM.
dram: {device: hbm2, channels: 16}
sweep:
  workload: [resnet50, mobilenet_v2, bert_base]
  batch: [1, 16]
  cores + array.size + vector.lanes + scratchpad: [[1, 128x128, 512, 4 MiB], [16, 32x32, 32, 256 KiB]]
