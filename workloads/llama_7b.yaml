# A decoder of Llama 7B's size (Touvron et al., 2023): one step of decoding, or a prompt's prefill.
# It leaves out the rotary position embedding. Only the last token goes through the head.
params:
  phase: decode   # or prefill
  sequence: 1024  # tokens that attention sees, the new ones included
  depth: 32
  hidden: 4096
  feed_forward: 11008
  heads: 32
  kv_heads: $heads
  kv_precision: auto
  tokens: $(1 + (phase == 'prefill') * (sequence - 1))
language_model: {phase: $phase, tokens: $tokens}
blocks:
  decoder:
    layers:
      - {name: norm1, type: rms_norm}
      - {name: attention, type: attention, heads: $heads, kv_heads: $kv_heads, causal: true, cached: $(sequence - tokens), kv_precision: $kv_precision, bias: false}
      - {name: add1, type: add, from: [attention, input]}
      - {name: norm2, type: rms_norm}
      - {name: gate, type: fc, outputs: $feed_forward, bias: false, activation: silu}
      - {name: up, type: fc, from: norm2, outputs: $feed_forward, bias: false}
      - {name: gated, type: multiply, from: [up, gate]}
      - {name: down, type: fc, outputs: $hidden, bias: false}
      - {name: add2, type: add, from: [down, add1]}
layers:
  - {name: words, type: embedding, tokens: $tokens, vocabulary: 32000, features: $hidden}
  - {name: layer, type: decoder, repeat: $depth}
  - {name: last_token, type: slice, first: -1, count: 1}
  - {name: norm, type: rms_norm}
  - {name: head, type: fc, outputs: 32000, bias: false}
