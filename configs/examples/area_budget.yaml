# Sweep: the best energy-delay product for ResNet-18 within 3 mm².
workload: resnet18
sweep:
  array.rows: {from: 24, to: 72, step: 12}
  array.cols: [32, 48, 64]
  array.dataflow: [ws, os]
  scratchpad: [64 KiB, 128 KiB, 192 KiB]
  constraints: [area <= 3]
  minimize: [edp]
