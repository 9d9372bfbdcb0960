# An MLP for California housing prices: 8-16-32-20-1.
layers:
  - {name: fc1, type: fc, input: {features: 8}, outputs: 16, activation: relu}
  - {name: fc2, type: fc, outputs: 32, activation: relu}
  - {name: fc3, type: fc, outputs: 20, activation: relu}
  - {name: fc4, type: fc, outputs: 1}
