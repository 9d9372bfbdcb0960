# A convolution that is small enough to animate: a 4x4 image, and three 2x2 filters.
base: textbook
array: {size: 4x3}
workload:
  layers:
    - {name: conv, type: conv, input: {height: 4, width: 4, channels: 1}, filters: 3, kernel: 2}
