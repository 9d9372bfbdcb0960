# AlexNet (Krizhevsky et al., 2012), with its two groups, on 224x224 images.
layers:
  - {name: conv1, type: conv, input: {height: 224, width: 224, channels: 3}, filters: 96, kernel: 11, stride: 4, activation: relu}
  - {name: norm1, type: lrn}
  - {name: pool1, type: max_pool, kernel: 3, stride: 2}
  - {name: conv2, type: conv, filters: 256, kernel: 5, padding: 2, groups: 2, activation: relu}
  - {name: norm2, type: lrn}
  - {name: pool2, type: max_pool, kernel: 3, stride: 2}
  - {name: conv3, type: conv, filters: 384, kernel: 3, padding: 1, activation: relu}
  - {name: conv4, type: conv, filters: 384, kernel: 3, padding: 1, groups: 2, activation: relu}
  - {name: conv5, type: conv, filters: 256, kernel: 3, padding: 1, groups: 2, activation: relu}
  - {name: pool5, type: max_pool, kernel: 3, stride: 2, round_up: true}
  - {name: fc6, type: fc, outputs: 4096, activation: relu}
  - {name: fc7, type: fc, outputs: 4096, activation: relu}
  - {name: fc8, type: fc, outputs: 1000}
