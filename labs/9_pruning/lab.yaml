title: Pruning and compression
include: [../digits]
numbers:
  m: [10, 20, 30]
  k: [128, 192, 256, 320]
  n: [40, 80, 120]
  density: [0.1, 0.2, 0.25, 0.4]
  kept: [0.3, 0.4, 0.6]
runs:
  plain: {experiment: layer.yaml}
  bitmap: {experiment: layer.yaml, set: {sparsity.compression: bitmap}}
  two_of_four: {experiment: layer.yaml, set: {sparsity.pattern: "2:4"}}
  dense: {experiment: machine.yaml, inputs: images.npy, labels: labels.npy}
  loose: {experiment: machine.yaml, inputs: images.npy, labels: labels.npy, set: {sparsity.prune: true, sparsity.density.weight: "{{kept}}"}}
  patterned: {experiment: machine.yaml, inputs: images.npy, labels: labels.npy, set: {sparsity.prune: true, sparsity.pattern: "2:4"}}
  mine:
    experiment: machine.yaml
    inputs: images.npy
    labels: labels.npy
    design: design.yaml
    may_set: [sparsity.prune, sparsity.pattern, sparsity.block, sparsity.density.weight, sparsity.density.blocks,
              sparsity.compression, sparsity.compression.weight, sparsity.compression.activation]
questions:
  unstructured_cycles:
    ask: The cycles of layer.yaml, whose zeros lie anywhere.
    unit: cycles
    value: plain.cycles
    hint: Count the folds as in lab 2.
    mistakes: {plain.cycles * density: "A zero weight still takes a PE, and its fold takes as long."}
  bitmap_bytes:
    ask: The DRAM bytes of its weights with a bitmap.
    unit: [bytes, B]
    value: bitmap.dram.bytes_by.weight
    hint: A byte for each weight that is not zero, and a bit for every weight.
    mistakes: {k * n * density: The bitmap has to be read too.}
  patterned_cycles:
    ask: Its cycles on an array for 2:4.
    unit: cycles
    value: two_of_four.cycles
    hint: The pattern shortens K, and so the number of folds.
  patterned_bytes:
    ask: The DRAM bytes of its weights under 2:4, without a bitmap.
    unit: [bytes, B]
    value: two_of_four.dram.bytes_by.weight
    hint: Two weights of every four are stored, zero or not, each with its place among the four.
    mistakes: {k * n / 2: Each weight needs an index.}
  loose_accuracy:
    ask: The digit reader's accuracy with the largest {{kept}} of each layer's weights, in percent.
    unit: "%"
    value: 100 * loose.accuracy
    tolerance: 0.002
    hint: Read the line `Accuracy` of the run with sparsity.density.weight.
  patterned_accuracy:
    ask: Its accuracy when pruned to 2:4, in percent.
    unit: "%"
    value: 100 * patterned.accuracy
    tolerance: 0.002
    hint: Read the line `Accuracy` of the run with sparsity.pattern.
  design:
    ask: In design.yaml, lose at most 3 points of accuracy, and save 20% of the energy.
    points: 4
    report: Yours has {{100 * mine.accuracy}}% against {{100 * dense.accuracy}}%, for {{100 * mine.energy_pj.total / dense.energy_pj.total}}% of the energy.
    require:
      mine.accuracy >= dense.accuracy - 0.0301: That is more than 3 points lower.
    score: (1 - mine.energy_pj.total / dense.energy_pj.total) / 0.20
    leaderboard: mine.energy_pj.total / dense.energy_pj.total
    hint: Most of the energy is the DRAM's. Compress the weights, and then try their density in steps of 0.01.
