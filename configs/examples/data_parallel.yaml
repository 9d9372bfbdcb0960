# Sweep: training ResNet-18 on a ring of chips, with slow and fast links.
workload: resnet18
mode: training
batch: 8
precision: bf16
array: {size: 128x128}
scratchpad: 4 MiB
dram: {device: hbm2, channels: 8}
sweep:
  chips: [1, 2, 4, 8, 16, 64]
  link.bytes_per_cycle: [8, 64]
  maximize: [samples_per_s]
  minimize: [energy]
