title: "Fixed point: bit width against accuracy and energy"
include: [../digits]
numbers:
  bits: [6, 7, 8]
  frac: [3, 4]
  step: 1 / pow(2, frac)
  weight: [0.3, 0.41, 0.58, 0.72, 0.83, 1.17, 1.29]
runs:
  wide: {experiment: machine.yaml, inputs: images.npy, labels: labels.npy}
  given: {experiment: machine.yaml, inputs: images.npy, labels: labels.npy, set: {precision.bits: "{{bits}}", precision.frac: "{{frac}}"}}
  wrapped:
    experiment: machine.yaml
    inputs: images.npy
    labels: labels.npy
    set: {precision.bits: "{{bits}}", precision.frac: "{{bits - 2}}", precision.overflow: wrap}
  mine:
    experiment: machine.yaml
    inputs: images.npy
    labels: labels.npy
    design: design.yaml
    may_set: [precision.input.bits, precision.input.frac, precision.weight.bits, precision.weight.frac,
              precision.accumulator.bits, precision.accumulator.frac, precision.rounding, precision.overflow]
questions:
  stored:
    ask: The integer that stands for the weight {{weight}}, with {{bits}} bits of which {{frac}} are behind the point.
    value: round(weight / step)
    hint: Divide by the value of the last bit, and round to the nearest integer.
  largest:
    ask: The largest value of that format.
    value: (pow(2, bits - 1) - 1) * step
    tolerance: 0.001
    hint: One bit is the sign, and the largest integer is one less than a power of two.
  accuracy:
    ask: The network's accuracy in that format, in percent.
    unit: "%"
    value: 100 * given.accuracy
    tolerance: 0.002
    hint: Run it with --inputs and --labels, and read the line `Accuracy`.
  wrapped_accuracy:
    ask: The accuracy with {{bits}} bits, {{bits - 2}} behind the point, and overflows that wrap around, in percent.
    unit: "%"
    value: 100 * wrapped.accuracy
    tolerance: 0.006
    hint: Set precision.overflow=wrap as well as the bits.
  energy_ratio:
    ask: The energy of machine.yaml, at 16 bits, over that at {{bits}} bits with {{frac}} behind the point, to 3 digits.
    unit: x
    value: wide.energy_pj.total / given.energy_pj.total
    tolerance: 0.01
    hint: Take the total energy of each of the first two runs.
  design:
    ask: In design.yaml, come within 1 point of the accuracy at 16 bits, for half of its energy or less.
    points: 5
    report: Yours has {{100 * mine.accuracy}}% against {{100 * wide.accuracy}}%, for {{100 * mine.energy_pj.total / wide.energy_pj.total}}% of the energy.
    require:
      mine.accuracy >= wide.accuracy - 0.0101: That is more than 1 point lower. Which layer overflows, or has the largest error?
    score: (1 - mine.energy_pj.total / wide.energy_pj.total) / 0.5
    leaderboard: mine.energy_pj.total / wide.energy_pj.total
    hint: Weights and inputs need not share a format, and the accumulator can be narrower too.
