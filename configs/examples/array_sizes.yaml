# Sweep: array sizes against dataflows, on ResNet-50.
workload: resnet50
sweep:
  array.size: [8x8, 16x16, 32x32, 64x64, 128x128, 256x256]
  array.dataflow: [ws, os, is]
scratchpad: 512 KiB
