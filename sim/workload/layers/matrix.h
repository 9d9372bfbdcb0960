// The layers that run on the array. Images are (batch, channels, spatial axes...), as in ONNX.
#pragma once

#include "sim/workload/builder.h"

namespace systolab {

// How a kernel or a pooling window moves along one spatial axis.
struct KernelAxis {
  Count size = 1;
  Count stride = 1;
  Count dilation = 1;
  Count pad_before = 0, pad_after = 0;

  Count span() const { return (size - 1) * dilation + 1; }
  // Throws an InputError if the kernel is larger than the padded input.
  Count outputs(Count input, bool round_up = false) const;
  // Pads so that there are ceil(input / stride) outputs, with the odd one after or before.
  void pad_same(Count input, bool extra_after = true);
};
using Kernel = std::vector<KernelAxis>;

// What the output stage does for a GEMM.
struct Epilogue {
  bool has_bias = false;
  Values bias;
  bool bias_is_words = false;
  std::optional<float> multiplier;
};

// Weights are (filters, channels / groups, kernel...).
View convolution(Builder& builder, const View& input, const View& weights, const Kernel& kernel,
                 Count groups, const Epilogue& epilogue = {});

// Along one axis, the pixels and taps whose products fall on each output. Taps are `lane_step`
// apart.
IndexMap col2im_map(const KernelAxis& kernel, Count pixels, Count outputs, Count lane_step);

// Weights are (channels, filters / groups, kernel...). A GEMM on the input's pixels, then col2im,
// so no zeros are inserted. The kernel's padding crops the output.
View transposed_convolution(Builder& builder, const View& input, const View& weights,
                            const Kernel& kernel, Count groups, const std::optional<View>& bias);

// As NumPy's matmul. The result goes to `into`, if given, whose shape it must have.
// A constant on the left is the weights too: the array then works out the transposed product, whose
// filters are the constant's rows.
View matmul(Builder& builder, View left, View right, const Epilogue& epilogue = {},
            const std::optional<View>& into = std::nullopt);

}  // namespace systolab
