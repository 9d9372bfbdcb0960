# BERT-base (Devlin et al., 2019), with its pooler.
# The position and segment embeddings are one constant.
params: {sequence: 128, depth: 12, hidden: 768, heads: 12}
blocks:
  encoder:
    layers:
      - {name: attention, type: attention, heads: $heads}
      - {name: add1, type: add, from: [attention, input]}
      - {name: norm1, type: layer_norm}
      - {name: up, type: fc, outputs: $(4 * hidden), activation: gelu}
      - {name: down, type: fc, outputs: $hidden}
      - {name: add2, type: add, from: [down, norm1]}
      - {name: norm2, type: layer_norm}
layers:
  - {name: positions, type: constant, shape: [$sequence, $hidden]}
  - {name: words, type: embedding, tokens: $sequence, vocabulary: 30522, features: $hidden}
  - {name: embeddings, type: add, from: [words, positions]}
  - {name: norm, type: layer_norm}
  - {name: layer, type: encoder, repeat: $depth}
  - {name: first_token, type: slice, count: 1}
  - {name: pooler, type: fc, outputs: $hidden, activation: tanh}
