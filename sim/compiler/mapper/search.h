// The mapper's search: every tiling, loop order and dataflow of a GEMM, ranked by estimate.
#pragma once

#include <functional>

#include "models/spec/counters.h"
#include "sim/compiler/plan/mapping.h"

namespace systolab {

// The energy of some counters, in pJ. The compiler itself knows no costs.
using EnergyFunction = std::function<double(const Counters&)>;

struct Candidate {
  Mapping mapping;
  double score = 0;     // the estimated objective, times the handicap
  double handicap = 1;  // a little over 1: of near-equal mappings, fewer tiles and bytes win
  double computes = 0;
  double dram_bytes = 0;
};

double objective_of(Objective objective, const Counters& counters, const EnergyFunction& energy);

// The `most` best that fit, best first. `pin` may be null.
std::vector<Candidate> search(const TilingProblem& problem, const Experiment& experiment,
                              const Pin* pin, const EnergyFunction& energy, std::size_t most);

// The tile of one fold, or the pinned one: if that does not fit, none does.
Box smallest_tile(const TilingProblem& problem, const Experiment& experiment, const Pin* pin);

}  // namespace systolab
