# A two-layer LSTM language model: the medium one of Zaremba et al., 2014.
params: {sequence: 35, hidden: 650, depth: 2, vocabulary: 10000}
language_model: {phase: prefill, tokens: $sequence}
layers:
  - {name: embedding, type: embedding, tokens: $sequence, vocabulary: $vocabulary, features: $hidden}
  - {name: lstm, type: lstm, hidden: $hidden, repeat: $depth}
  - {name: decoder, type: fc, outputs: $vocabulary}
