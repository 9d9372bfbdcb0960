# GPT-2 small (Radford et al., 2019): a prompt's prefill, or one step of decoding.
# Only the last token goes through the head, whose weights are counted apart from the embedding's.
params:
  phase: prefill  # or decode
  sequence: 128   # tokens that attention sees, the new ones included
  depth: 12
  hidden: 768
  heads: 12
  kv_heads: $heads
  kv_precision: auto
  tokens: $(1 + (phase == 'prefill') * (sequence - 1))
language_model: {phase: $phase, tokens: $tokens}
blocks:
  decoder:
    layers:
      - {name: norm1, type: layer_norm}
      - {name: attention, type: attention, heads: $heads, kv_heads: $kv_heads, causal: true, cached: $(sequence - tokens), kv_precision: $kv_precision}
      - {name: add1, type: add, from: [attention, input]}
      - {name: norm2, type: layer_norm}
      - {name: up, type: fc, outputs: $(4 * hidden), activation: gelu_tanh}
      - {name: down, type: fc, outputs: $hidden}
      - {name: add2, type: add, from: [down, add1]}
layers:
  - {name: positions, type: constant, shape: [$tokens, $hidden]}
  - {name: words, type: embedding, tokens: $tokens, vocabulary: 50257, features: $hidden}
  - {name: embeddings, type: add, from: [words, positions]}
  - {name: layer, type: decoder, repeat: $depth}
  - {name: last_token, type: slice, first: -1, count: 1}
  - {name: norm, type: layer_norm}
  - {name: head, type: fc, outputs: 50257, bias: false}
