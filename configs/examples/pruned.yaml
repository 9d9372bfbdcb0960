# Sweep: ResNet-50 at a quarter of its weights, with each way of using the zeros.
workload: resnet50
array: {zero_gating: true}
sparsity:
  density: {weight: 0.25, blocks: 0.25, activation: 0.5}
  dense_layers: [conv1]
sweep:
  sparsity.pattern + sparsity.block: [[dense, none], ["2:4", none], ["1:4", none], [dense, auto]]
  sparsity.compression: [none, bitmap, run_length]
  minimize: [latency, energy]
