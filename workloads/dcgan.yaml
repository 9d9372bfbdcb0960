# A DCGAN generator (Radford et al., 2016) for 64x64 images, with its batch norms folded.
params: {latent: 100, width: 64}
layers:
  - {name: project, type: conv_transpose, input: {height: 1, width: 1, channels: $latent}, filters: $(8 * width), kernel: 4, activation: relu}
  - {name: up1, type: conv_transpose, filters: $(4 * width), kernel: 4, stride: 2, padding: 1, activation: relu}
  - {name: up2, type: conv_transpose, filters: $(2 * width), kernel: 4, stride: 2, padding: 1, activation: relu}
  - {name: up3, type: conv_transpose, filters: $width, kernel: 4, stride: 2, padding: 1, activation: relu}
  - {name: image, type: conv_transpose, filters: 3, kernel: 4, stride: 2, padding: 1, bias: false, activation: tanh}
