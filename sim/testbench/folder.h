// The folder of a testbench.
#pragma once

#include "sim/experiment/settings.h"

namespace systolab::testbench {

struct Options {
  bool edge_interface = true;  // or else the memory interface
  bool check_cycles = false;
  Count seed = 1;
  std::optional<Count> cycle_limit;
};

// Leaves an adapter.sv that is there as it is. Gives the names of the cases, in their order.
std::vector<std::string> write_folder(Settings settings, const Options& options,
                                      const std::filesystem::path& folder);

}  // namespace systolab::testbench
