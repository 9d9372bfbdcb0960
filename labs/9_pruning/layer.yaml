# One pruned layer in int8, without values, on the array of the textbooks.
base: textbook
array: {size: 8x8, dataflow: ws}
workload:
  layers:
    - {name: fc, type: gemm, m: {{m}}, k: {{k}}, n: {{n}}, density: {weight: {{density}}}}
