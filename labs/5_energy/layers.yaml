# A convolution and a fully connected layer, in int8 at 45 nm.
array: {size: 16x16, dataflow: ws}
scratchpad: 128 KiB
dram: {device: fixed, bytes_per_cycle: 16}
mapping: {objective: energy}
technology: {dram_pj_per_bit: 20}
workload:
  layers:
    - {name: conv, type: conv, input: {height: {{side}}, width: {{side}}, channels: {{channels}}}, filters: {{filters}}, kernel: 3, padding: 1}
    - {name: fc, type: fc, input: {features: {{k}}}, outputs: 256}
