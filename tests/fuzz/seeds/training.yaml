array: 3x2
mode: training
chips: 2
batch: 2
cores: 3
mapping: {split: k}
lowering: explicit
workload:
  - {name: a, type: conv, input: {height: 5, width: 4, channels: 4}, filters: 4, kernel: 3, padding: 1, activation: relu, density: {input: 0.5}}
  - {name: b, type: conv_transpose, filters: 2, kernel: 2, stride: 2}
  - {type: max_pool, kernel: 2}
  - {type: concat, from: [a, max_pool3]}
  - {type: lrn}
  - {type: resize, factor: 1}
  - {type: to_tokens}
  - {type: slice, count: 3}
  - {type: attention, heads: 2, causal: true}
  - {type: layer_norm}
  - {type: gru, hidden: 2, last: true}
