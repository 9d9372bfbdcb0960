# A GEMM in int8 with 32-bit sums, which does not fit its scratchpads.
array: {size: 16x16, dataflow: ws}
scratchpad: {input: 4 KiB, weight: 2 KiB, output: 8 KiB}
dram: {device: fixed, bytes_per_cycle: {{bandwidth}}, latency_cycles: 20}
workload:
  layers:
    - {name: gemm, type: gemm, m: {{m}}, k: 64, n: 32}
