# XOR from two threshold layers, with its weights: 2-2-1.
layers:
  - {name: hidden, type: fc, input: {features: 2}, outputs: 2, weights: [[1, 1], [1, 1]], bias: [0, -1], scale: 1, activation: step}
  - {name: output, type: fc, outputs: 1, weights: [[1], [-1]], scale: 1, activation: step}
