// The keys that convolutions and pooling share: kernel, stride, dilation and padding.
#pragma once

#include "sim/input/node.h"
#include "sim/workload/layers/matrix.h"

namespace systolab {

// A pooling window's stride is its size unless it is given.
Kernel read_kernel(const Node& layer, const View& input, bool is_pooling);

// One number for all of `axes`, or a list with one for each.
Shape per_axis(const Node& node, std::size_t axes, Count least);

}  // namespace systolab
