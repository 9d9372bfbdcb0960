title: "From a convolution to a GEMM: im2col and what it costs"
numbers:
  side: {from: 16, to: 32, step: 2}
  channels: {from: 3, to: 12}
  filters: {from: 16, to: 48, step: 4}
  kernel: [3, 5]
  padding: (kernel - 1) / 2
runs:
  implicit: {experiment: conv.yaml}
  explicit: {experiment: conv.yaml, set: {lowering: explicit}}
  strided: {experiment: conv.yaml, set: {workload.layers.conv.stride: 2}}
questions:
  m:
    ask: M, the rows of the GEMM's input matrix.
    value: implicit.conv.m
    hint: There is a row for each position of the output.
    mistakes: {(side - kernel + 1) * (side - kernel + 1): You have left the padding out.}
  k:
    ask: K, its columns.
    value: implicit.conv.k
    hint: A row holds every input that one output reads.
    mistakes: {kernel * kernel: A filter covers all of the channels.}
  macs:
    ask: The layer's MACs.
    unit: MACs
    value: implicit.macs
    hint: Each of the M x N outputs is a sum of K products.
    mistakes: {2 * implicit.macs: A multiplication and its addition count as one MAC.}
  strided_expansion:
    ask: At stride 2, the elements of the im2col matrix divided by those of the image.
    unit: x
    value: strided.conv.m * strided.conv.k / (side * side * channels)
    tolerance: 0.01
    hint: The stride changes M along both axes, and leaves K as it is.
    mistakes: {kernel * kernel / 2: The stride halves the height and the width.}
  implicit_bytes:
    ask: The DRAM traffic in bytes, read and written, with implicit im2col.
    unit: [bytes, B]
    value: implicit.dram.read_bytes + implicit.dram.write_bytes
    hint: The image, the weights and the outputs each cross once, at one byte an element.
    mistakes: {implicit.dram.read_bytes: The outputs are written too.}
  extra_bytes:
    ask: The DRAM bytes that explicit im2col adds to that.
    unit: [bytes, B]
    value: explicit.dram.read_bytes + explicit.dram.write_bytes - implicit.dram.read_bytes - implicit.dram.write_bytes
    hint: The image is still read once. What else moves?
    mistakes: {implicit.conv.m * implicit.conv.k: "The matrix is written, and then it is read."}
  energy_ratio:
    ask: The total energy with explicit im2col over that with implicit, to 3 digits.
    unit: x
    value: explicit.energy_pj.total / implicit.energy_pj.total
    tolerance: 0.01
    hint: "`systolab compare` gives the ratio of each figure, in the row energy_pj.total."
