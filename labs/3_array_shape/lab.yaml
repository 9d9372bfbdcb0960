title: "Size and shape of the array: why utilization falls"
numbers:
  k: {from: 200, to: 440, step: 40}
  n: [40, 50, 70, 100, 110]
  channels: [48, 72, 96, 144]
  batch: [16, 32, 48, 64]
  resolution: [96, 128, 160]
runs:
  one: {experiment: layers.yaml}
  batched: {experiment: layers.yaml, set: {batch: "{{batch}}"}}
  packed: {experiment: layers.yaml, set: {mapping.pack_groups: true}}
  small: {experiment: mobilenet.yaml, set: {array.size: 16x16}}
  large: {experiment: mobilenet.yaml, set: {array.size: 128x128}}
  flat: {experiment: mobilenet.yaml, set: {array.size: 8x128}}
  wide: {experiment: mobilenet.yaml, set: {array.size: 16x64}}
  square: {experiment: mobilenet.yaml, set: {array.size: 32x32}}
  tall: {experiment: mobilenet.yaml, set: {array.size: 64x16}}
  thin: {experiment: mobilenet.yaml, set: {array.size: 128x8}}
questions:
  fc_efficiency:
    ask: The mapping efficiency of fc, in percent, to 3 digits.
    unit: "%"
    value: 100 * one.fc.mapping_efficiency
    tolerance: 0.01
    hint: Divide the weights by the PEs of all the folds, full or not.
  fc_utilization:
    ask: The utilization of fc at batch 1, in percent, to 3 digits.
    unit: "%"
    value: 100 * one.fc.utilization
    tolerance: 0.01
    hint: In how many of a fold's cycles does a PE that holds a weight do a MAC?
  batched_utilization:
    ask: The same at batch {{batch}}.
    unit: "%"
    value: 100 * batched.fc.utilization
    tolerance: 0.01
    hint: The batch is M, which lengthens each fold and adds none.
    mistakes: {100 * batch * one.fc.utilization: The folds get longer too.}
  depthwise_pes:
    ask: The PEs that hold a weight in one fold of the depthwise layer.
    unit: PEs
    value: 1024 * one.depthwise.mapping_efficiency
    hint: Each channel is a GEMM of its own. What are its K and N?
  packed_cycles:
    ask: The cycles of the depthwise layer with packing.
    unit: cycles
    value: packed.depthwise.cycles
    hint: How many channels fit the 32 rows, if each needs rows of its own?
    mistakes: {one.depthwise.cycles: That is without packing.}
  speed_up:
    ask: How many times faster MobileNet is on 128x128 than on 16x16, to 3 digits.
    unit: x
    value: small.cycles / large.cycles
    tolerance: 0.01
    hint: Divide the cycles on the small array by those on the large one.
  best_shape:
    ask: The fastest shape of 1,024 PEs for MobileNet, as ROWSxCOLUMNS.
    least: {8x128: flat.cycles, 16x64: wide.cycles, 32x32: square.cycles, 64x16: tall.cycles, 128x8: thin.cycles}
    hint: The second sweep prints it in the row `Best cycles`.
