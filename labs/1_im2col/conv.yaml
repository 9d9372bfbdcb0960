# One convolution in int8, on an 8x8 array whose scratchpads hold whole tensors.
base: textbook
array: {size: 8x8}
workload:
  layers:
    - name: conv
      type: conv
      input: {height: {{side}}, width: {{side}}, channels: {{channels}}}
      filters: {{filters}}
      kernel: {{kernel}}
      padding: {{padding}}
      stride: 1
