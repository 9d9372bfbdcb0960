# Sweep: scratchpad size against DRAM bandwidth, for ResNet-18 on 64x64.
workload: resnet18
array: {size: 64x64}
dram: {device: fixed}
sweep:
  scratchpad: {from: 32 KiB, to: 1 MiB, factor: 2}
  dram.bytes_per_cycle: {from: 2, to: 64, factor: 2}
