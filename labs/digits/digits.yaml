# A trained 64-64-32-10 network that reads noisy seven-segment digits of 8x8 pixels.
# images.npy has 400 synthetic digits that it was not trained on, and labels.npy what was drawn.
layers:
  - {name: fc1, type: fc, input: {features: 64}, outputs: 64, weights: w1.npy, bias: b1.npy, scale: 1, activation: relu}
  - {name: fc2, type: fc, outputs: 32, weights: w2.npy, bias: b2.npy, scale: 1, activation: relu}
  - {name: fc3, type: fc, outputs: 10, weights: w3.npy, bias: b3.npy, scale: 1}
