// SCALE-Sim's topology files, with the meaning that they have there (docs/scalesim.md).
#pragma once

#include "sim/input/node.h"

namespace systolab {

// A GEMM is a convolution of M pixels of K channels with N filters of 1x1.
struct TopologyShape {
  struct Axis {
    Count input = 1, kernel = 1, stride = 1;

    // Rounded up, as if the input were padded at its end.
    Count outputs() const { return ceil_div(input - kernel, stride) + 1; }
    Count padding() const { return (outputs() - 1) * stride + kernel - input; }
    auto operator<=>(const Axis&) const = default;
  };

  bool is_gemm = false;
  bool depthwise = false;  // each channel has `filters` filters of its own
  Axis height, width;
  Count channels = 1, filters = 1, batch = 1;
  Count kept = 1, block = 1;  // N:M sparsity of the weights

  auto operator<=>(const TopologyShape&) const = default;
};

struct TopologyLayer : TopologyShape {
  Node name;
};

using Topology = std::vector<TopologyLayer>;

Topology read_topology(const std::filesystem::path& file);

// The same layers as a YAML workload.
Node topology_document(const Topology& topology);

}  // namespace systolab
