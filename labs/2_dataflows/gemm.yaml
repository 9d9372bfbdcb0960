# One GEMM on the array of the textbooks, whose memory takes no time.
base: textbook
array: {rows: {{rows}}, cols: {{cols}}, dataflow: ws}
workload:
  layers:
    - {name: gemm, type: gemm, m: {{m}}, k: {{k}}, n: {{n}}}
