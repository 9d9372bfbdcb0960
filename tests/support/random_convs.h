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

// Writes the weights into `scratch`.
ConvChain random_convs(Random& random, const Scratch& scratch);

}  // namespace systolab::test
