// A network's layers, without simulating.
#pragma once

#include "sim/workload/network.h"

namespace systolab {

struct NetworkFacts {
  NetworkFacts(const Network& network, Count batch);

  std::vector<Layer> layers;  // at the batch
  std::vector<double>
      expansions;  // the im2col matrix's elements over the input's; 0 without a GEMM
  Count macs = 0, weights = 0, biases = 0;
};

std::string network_text(const Network& network, Count batch);

}  // namespace systolab
