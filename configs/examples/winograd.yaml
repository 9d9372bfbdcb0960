# Sweep: VGG-16 by im2col and by Winograd, on slow and fast memory.
workload: vgg16
scratchpad: 1 MiB
vector: {lanes: 128}
sweep:
  dram.device + dram.channels: [[ddr4_3200, 1], [hbm2, 8]]
  lowering: [implicit, winograd]
