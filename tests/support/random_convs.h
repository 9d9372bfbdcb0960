// Seeded chains of convolutions, and their outputs by plain loops.
#pragma once

#include "tests/support/support.h"

namespace systolab::test {

struct ConvChain {
  std::string yaml;  // the keys workload, batch and precision
  NdArray inputs;
  std::vector<double> outputs;
  Count macs = 0;
  Count compulsory_read_bytes = 0;  // every weight, and every input that is used
};

// Zeros that the weights are to have: all but N of each M channels, and about half of the blocks.
struct Thinning {
  Pattern pattern;
  Count block_channels = 0, block_filters = 0;
};

// Writes the weights into `scratch`.
ConvChain random_convs(Random& random, const Scratch& scratch, const Thinning& thinning = {});

}  // namespace systolab::test
