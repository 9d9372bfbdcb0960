# ResNet-50 (He et al., 2016), version 1.5, with its batch norms folded.
params: {resolution: 224}
blocks:
  bottleneck:
    params: {width: null, stride: 1, projects: 0}
    layers:
      - {name: conv1, type: conv, filters: $width, kernel: 1, activation: relu}
      - {name: conv2, type: conv, filters: $width, kernel: 3, stride: $stride, padding: 1, activation: relu}
      - {name: conv3, type: conv, filters: $(4 * width), kernel: 1}
      - {name: shortcut, type: conv, from: input, filters: $(4 * width), kernel: 1, stride: $stride, repeat: $projects}
      - {name: add, type: add, from: [conv3, shortcut], activation: relu}
layers:
  - {name: conv1, type: conv, input: {height: $resolution, width: $resolution, channels: 3}, filters: 64, kernel: 7, stride: 2, padding: 3, activation: relu}
  - {name: pool1, type: max_pool, kernel: 3, stride: 2, padding: 1}
  - {name: res2a, type: bottleneck, width: 64, projects: 1}
  - {name: res2b, type: bottleneck, width: 64, repeat: 2}
  - {name: res3a, type: bottleneck, width: 128, stride: 2, projects: 1}
  - {name: res3b, type: bottleneck, width: 128, repeat: 3}
  - {name: res4a, type: bottleneck, width: 256, stride: 2, projects: 1}
  - {name: res4b, type: bottleneck, width: 256, repeat: 5}
  - {name: res5a, type: bottleneck, width: 512, stride: 2, projects: 1}
  - {name: res5b, type: bottleneck, width: 512, repeat: 2}
  - {name: pool5, type: global_avg_pool}
  - {name: fc, type: fc, outputs: 1000}
