# A whole experiment in one file: a small CNN on a 16x16 output-stationary array.
array: {size: 16x16, dataflow: os}
scratchpad: 64 KiB
dram: {device: lpddr4_2400}
workload:
  layers:
    - {name: c1, type: conv, input: {height: 20, width: 20, channels: 3}, filters: 100, kernel: 5, padding: 2, activation: relu}
    - {name: p1, type: max_pool, kernel: 2}
    - {name: f1, type: fc, outputs: 10}
