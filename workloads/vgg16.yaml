# VGG-16 (Simonyan and Zisserman, 2015).
params: {resolution: 224}
blocks:
  stage:
    params: {filters: null, depth: null}
    layers:
      - {name: conv, type: conv, filters: $filters, kernel: 3, padding: 1, activation: relu, repeat: $depth}
      - {name: pool, type: max_pool, kernel: 2}
layers:
  - {name: image, type: input, input: {height: $resolution, width: $resolution, channels: 3}}
  - {name: stage1, type: stage, filters: 64, depth: 2}
  - {name: stage2, type: stage, filters: 128, depth: 2}
  - {name: stage3, type: stage, filters: 256, depth: 3}
  - {name: stage4, type: stage, filters: 512, depth: 3}
  - {name: stage5, type: stage, filters: 512, depth: 3}
  - {name: fc6, type: fc, outputs: 4096, activation: relu}
  - {name: fc7, type: fc, outputs: 4096, activation: relu}
  - {name: fc8, type: fc, outputs: 1000}
