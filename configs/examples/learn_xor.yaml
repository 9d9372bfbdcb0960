# Training: a 2-8-1 MLP that learns XOR, given the four samples as --inputs and --labels.
mode: training
training: {learning_rate: 0.3, epochs: 500}
precision: fp32
batch: 4
array: {size: 4x4}
workload:
  layers:
    - {name: hidden, type: fc, input: {features: 2}, outputs: 8, activation: tanh}
    - {name: output, type: fc, outputs: 1}
