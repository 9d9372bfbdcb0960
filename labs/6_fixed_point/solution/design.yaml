base: machine.yaml
precision:
  input: {bits: 8, frac: 3}
  weight: {bits: 6, frac: 4}
  accumulator: {bits: 12, frac: 6}
