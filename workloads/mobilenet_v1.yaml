# MobileNet v1 (Howard et al., 2017), with its batch norms folded.
params: {width_multiplier: 1, resolution: 224}
blocks:
  separable:
    params: {filters: null, stride: 1}
    layers:
      - {name: depthwise, type: depthwise, kernel: 3, stride: $stride, padding: same, activation: relu6}
      - {name: pointwise, type: conv, filters: $(ceil(filters * width_multiplier)), kernel: 1, activation: relu6}
layers:
  - {name: conv, type: conv, input: {height: $resolution, width: $resolution, channels: 3}, filters: $(ceil(32 * width_multiplier)), kernel: 3, stride: 2, padding: same, activation: relu6}
  - {name: block1, type: separable, filters: 64}
  - {name: block2, type: separable, filters: 128, stride: 2}
  - {name: block3, type: separable, filters: 128}
  - {name: block4, type: separable, filters: 256, stride: 2}
  - {name: block5, type: separable, filters: 256}
  - {name: block6, type: separable, filters: 512, stride: 2}
  - {name: block7, type: separable, filters: 512, repeat: 5}
  - {name: block8, type: separable, filters: 1024, stride: 2}
  - {name: block9, type: separable, filters: 1024}
  - {name: pool, type: global_avg_pool}
  - {name: fc, type: fc, outputs: 1000}
