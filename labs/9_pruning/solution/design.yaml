base: machine.yaml
sparsity: {prune: true, density: {weight: 0.55}, compression: bitmap}
