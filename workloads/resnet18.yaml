# ResNet-18 (He et al., 2016), with its batch norms folded.
params: {resolution: 224}
blocks:
  basic:
    params: {filters: null, stride: 1}
    layers:
      - {name: conv1, type: conv, filters: $filters, kernel: 3, stride: $stride, padding: 1, activation: relu}
      - {name: conv2, type: conv, filters: $filters, kernel: 3, padding: 1}
      - {name: shortcut, type: conv, from: input, filters: $filters, kernel: 1, stride: $stride, repeat: $(stride != 1)}
      - {name: add, type: add, from: [conv2, shortcut], activation: relu}
layers:
  - {name: conv1, type: conv, input: {height: $resolution, width: $resolution, channels: 3}, filters: 64, kernel: 7, stride: 2, padding: 3, activation: relu}
  - {name: pool1, type: max_pool, kernel: 3, stride: 2, padding: 1}
  - {name: res2a, type: basic, filters: 64}
  - {name: res2b, type: basic, filters: 64}
  - {name: res3a, type: basic, filters: 128, stride: 2}
  - {name: res3b, type: basic, filters: 128}
  - {name: res4a, type: basic, filters: 256, stride: 2}
  - {name: res4b, type: basic, filters: 256}
  - {name: res5a, type: basic, filters: 512, stride: 2}
  - {name: res5b, type: basic, filters: 512}
  - {name: pool5, type: global_avg_pool}
  - {name: fc, type: fc, outputs: 1000}
