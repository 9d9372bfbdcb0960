# Sweep: every shape of 1,024 PEs, on MobileNet v2.
workload: mobilenet_v2
vector: {lanes: 32}
sweep:
  array.rows + array.cols: {product: 1024}
  array.dataflow: [ws, os]
  minimize: [latency, energy]
