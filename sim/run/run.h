// One run of an experiment: the library's front door.
#pragma once

#include "sim/compiler/plan/formats.h"
#include "sim/run/host.h"
#include "sim/run/result.h"
#include "sim/run/simulate.h"

namespace systolab {

struct RunOptions {
  std::vector<Feed> inputs;  // none for timing only
  std::optional<Feed> labels;
  Probes probes;                                            // they see the first batch
  std::function<void(Count done, Count batches)> on_batch;  // with inputs
};

// The experiment's workload, for a run with these options.
Network network_for(const Experiment& experiment, const RunOptions& options);

Result run(const Experiment& experiment, const Network& network, const RunOptions& options = {});
// Reads the experiment's workload first.
Result run(const Experiment& experiment, const RunOptions& options = {});

// The rest of a run, from its plan on.
Result run(const Experiment& experiment, const Network& network, Plan plan,
           const RunOptions& options);
// The last part of a run: area and energy from the counters, at the experiment's technology.
void price(Result& result);

// The first part: the mapper's choices, made with trials on the event level.
Plan plan_for(const Experiment& experiment, const Network& network,
              Storage storage = Storage::experiment);

}  // namespace systolab
