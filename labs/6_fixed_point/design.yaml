# Your formats. Only these keys are yours to change.
base: machine.yaml
precision:
  input: {bits: 16, frac: 8}
  weight: {bits: 16, frac: 8}
  accumulator: {bits: 32, frac: 16}
  rounding: nearest_even   # or nearest_up, down, toward_zero
  overflow: saturate       # or wrap
