# The fully connected autoencoder of MLPerf Tiny's anomaly detection.
params: {hidden: 128, latent: 8}
layers:
  - {name: frames, type: input, input: {features: 640}}
  - {name: encode, type: fc, outputs: $hidden, activation: relu, repeat: 4}
  - {name: latent, type: fc, outputs: $latent, activation: relu}
  - {name: decode, type: fc, outputs: $hidden, activation: relu, repeat: 4}
  - {name: output, type: fc, outputs: 640}
