# MobileNet v2 (Sandler et al., 2018), with its batch norms folded.
# Channels are scaled to the nearest multiple of 8, and never down by more than a tenth.
params: {width_multiplier: 1, resolution: 224}
blocks:
  inverted:
    params:
      inputs: null
      outputs: $inputs
      stride: 1
      expansion: 6
      narrow_in: $(8 * max(round(inputs * width_multiplier / 8), ceil(0.9 * inputs * width_multiplier / 8)))
      narrow_out: $(8 * max(round(outputs * width_multiplier / 8), ceil(0.9 * outputs * width_multiplier / 8)))
    layers:
      - {name: expand, type: conv, filters: $(expansion * narrow_in), kernel: 1, activation: relu6, repeat: $(expansion != 1)}
      - {name: depthwise, type: depthwise, kernel: 3, stride: $stride, padding: 1, activation: relu6}
      - {name: project, type: conv, filters: $narrow_out, kernel: 1}
      - {name: add, type: add, from: [project, input], repeat: $((narrow_in == narrow_out) * (stride == 1))}
layers:
  - name: conv1
    type: conv
    input: {height: $resolution, width: $resolution, channels: 3}
    filters: $(8 * max(round(4 * width_multiplier), ceil(3.6 * width_multiplier)))
    kernel: 3
    stride: 2
    padding: 1
    activation: relu6
  - {name: block1, type: inverted, inputs: 32, outputs: 16, expansion: 1}
  - {name: block2a, type: inverted, inputs: 16, outputs: 24, stride: 2}
  - {name: block2b, type: inverted, inputs: 24}
  - {name: block3a, type: inverted, inputs: 24, outputs: 32, stride: 2}
  - {name: block3b, type: inverted, inputs: 32, repeat: 2}
  - {name: block4a, type: inverted, inputs: 32, outputs: 64, stride: 2}
  - {name: block4b, type: inverted, inputs: 64, repeat: 3}
  - {name: block5a, type: inverted, inputs: 64, outputs: 96}
  - {name: block5b, type: inverted, inputs: 96, repeat: 2}
  - {name: block6a, type: inverted, inputs: 96, outputs: 160, stride: 2}
  - {name: block6b, type: inverted, inputs: 160, repeat: 2}
  - {name: block7, type: inverted, inputs: 160, outputs: 320}
  - {name: conv2, type: conv, filters: "$(8 * round(160 * max(1, width_multiplier)))", kernel: 1, activation: relu6}
  - {name: pool, type: global_avg_pool}
  - {name: fc, type: fc, outputs: 1000}
