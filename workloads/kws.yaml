# Keyword spotting: the depthwise-separable CNN of MLPerf Tiny.
params: {channels: 64}
blocks:
  separable:
    layers:
      - {name: depthwise, type: depthwise, kernel: 3, padding: same, activation: relu}
      - {name: pointwise, type: conv, filters: $channels, kernel: 1, activation: relu}
layers:
  - {name: conv, type: conv, input: {height: 49, width: 10, channels: 1}, filters: $channels, kernel: [10, 4], stride: 2, padding: same, activation: relu}
  - {name: block, type: separable, repeat: 4}
  - {name: pool, type: global_avg_pool}
  - {name: fc, type: fc, outputs: 12}
