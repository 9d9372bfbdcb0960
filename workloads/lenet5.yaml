# LeNet-5 (LeCun et al., 1998), with its second convolution fully connected.
layers:
  - {name: c1, type: conv, input: {height: 32, width: 32, channels: 1}, filters: 6, kernel: 5, activation: tanh}
  - {name: s2, type: avg_pool, kernel: 2}
  - {name: c3, type: conv, filters: 16, kernel: 5, activation: tanh}
  - {name: s4, type: avg_pool, kernel: 2}
  - {name: c5, type: conv, filters: 120, kernel: 5, activation: tanh}
  - {name: f6, type: fc, outputs: 84, activation: tanh}
  - {name: output, type: fc, outputs: 10}
