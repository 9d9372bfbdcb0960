// SCALE-Sim's .cfg files.
#pragma once

#include "models/spec/gemm.h"
#include "sim/input/node.h"

namespace systolab::scalesim {

struct Config {
  std::string run_name;
  Count rows = 1, cols = 1;
  Dataflow dataflow = nullptr;
  PerOperand<Count> sram_kib;
  PerOperand<Count> offsets;
  Count bandwidth = 0;  // words a cycle; 0 under CALC, where nothing stalls
  bool sparsity = false;
  std::vector<std::string> idle;  // the settings that have no effect here

  // As the keys of an experiment. Under CALC, only unbounded scratchpads keep the cycles.
  Node machine(bool with_scratchpads) const;
};

Config read_config(const std::filesystem::path& file);

}  // namespace systolab::scalesim
