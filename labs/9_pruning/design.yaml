# Your pruning. Only these keys are yours to change.
base: machine.yaml
sparsity:
  prune: true
  pattern: dense                                   # or N:M, as in "2:4"
  block: none                                      # or channels x filters, as in 8x8
  density: {weight: 1, blocks: 1}
  compression: {weight: none, activation: none}    # or bitmap, run_length
