// A run with values: every sample goes through the machine, a batch at a time.
#pragma once

#include "sim/run/run.h"

namespace systolab {

struct Outcome {
  Simulation simulation;  // of one batch; what depends on the values is over all of them
  std::optional<Inference> inference;
  std::vector<Figures::Error> errors;  // by layer, in fixed point
};

Outcome infer(const Plan& plan, const Experiment& experiment, const Network& network,
              const RunOptions& options);

// Gated MACs are the mean of the batches, and overflows their sum.
void set_value_counts(Ledger& one_batch, const Ledger& all_batches,
                      const std::vector<Count>& host_overflows);

}  // namespace systolab
