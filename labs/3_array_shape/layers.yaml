# Two layers that suit a 32x32 weight-stationary array badly. Memory takes no time.
base: textbook
array: {size: 32x32, dataflow: ws}
workload:
  layers:
    - {name: fc, type: fc, input: {features: {{k}}}, outputs: {{n}}}
    - {name: depthwise, type: depthwise, input: {height: 14, width: 14, channels: {{channels}}}, kernel: 3, padding: 1}
