# The array that you build, and a GEMM that is one fold of it.
base: textbook
array: {rows: {{rows}}, cols: {{cols}}, dataflow: os}
workload:
  layers:
    - {name: gemm, type: gemm, m: {{rows}}, k: {{k}}, n: {{cols}}}
