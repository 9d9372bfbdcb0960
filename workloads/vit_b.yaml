# The vision transformer ViT-B/16 (Dosovitskiy et al., 2021).
params:
  resolution: 224
  patch: 16
  depth: 12
  hidden: 768
  heads: 12
blocks:
  encoder:
    layers:
      - {name: norm1, type: layer_norm}
      - {name: attention, type: attention, heads: $heads}
      - {name: add1, type: add, from: [attention, input]}
      - {name: norm2, type: layer_norm}
      - {name: up, type: fc, outputs: $(4 * hidden), activation: gelu}
      - {name: down, type: fc, outputs: $hidden}
      - {name: add2, type: add, from: [down, add1]}
layers:
  - {name: class_token, type: constant, shape: [1, $hidden]}
  - {name: positions, type: constant, shape: [$(floor(resolution / patch) * floor(resolution / patch) + 1), $hidden]}
  - {name: patches, type: conv, input: {height: $resolution, width: $resolution, channels: 3}, filters: $hidden, kernel: $patch, stride: $patch}
  - {name: tokens, type: to_tokens}
  - {name: sequence, type: concat, from: [class_token, tokens], axis: 0}
  - {name: embeddings, type: add, from: [sequence, positions]}
  - {name: layer, type: encoder, repeat: $depth}
  - {name: first_token, type: slice, count: 1}
  - {name: norm, type: layer_norm}
  - {name: head, type: fc, outputs: 1000}
