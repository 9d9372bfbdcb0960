// The files that a testbench reads. The .sv files beside this one say how their words are laid out.
#pragma once

#include "sim/testbench/cases.h"

namespace systolab::testbench {

struct Vectors {
  std::vector<std::pair<std::string, Count>> parameters;
  std::string stimulus, expected;  // for $readmemh
  std::string cases;
};

// The stimulus follows the timing laws, and the expected ports are the register level's.
Vectors edge_vectors(const Experiment& experiment, const std::vector<Case>& cases,
                     bool check_cycles);

// With no `cycle_limit`, each case gets one that a single MAC unit can meet.
Vectors memory_vectors(const Design& design, const std::vector<Case>& cases,
                       std::optional<Count> cycle_limit);

}  // namespace systolab::testbench
