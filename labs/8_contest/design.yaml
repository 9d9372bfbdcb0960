# Your design. Only these keys are yours to change.
base: machine.yaml
array: {rows: 16, cols: 16, dataflow: ws, overlap_folds: false, drain: shift}   # dataflow: ws, os, is or best
vector: {lanes: 16}
scratchpad: {input: 32 KiB, weight: 32 KiB, output: 32 KiB}
mapping: {objective: latency}   # or energy, edp
