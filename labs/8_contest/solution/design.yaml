base: machine.yaml
array: {rows: 64, cols: 32, dataflow: ws, overlap_folds: true}
vector: {lanes: 64}
scratchpad: {input: 128 KiB, weight: 64 KiB, output: 64 KiB}
mapping: {objective: edp}
