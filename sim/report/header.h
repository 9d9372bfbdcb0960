// The lines above a result, which say what was simulated.
#pragma once

#include "sim/run/result.h"

namespace systolab {

// The workload, the array, the memories, and every other setting that is not at its default.
// `layers` are those that the user wrote, to which training adds more.
std::string header_text(const Experiment& experiment, const Outline& network, std::size_t layers);
inline std::string header_text(const Result& result) {
  return header_text(result.experiment, result.plan.network, result.plan.network.forward_layers);
}

// The same for the points of a sweep, of which `experiment` is one: only the settings that they
// share, which are those that are not among the `varied` keys.
std::string shared_header_text(const Experiment& experiment, const Network& network,
                               const Names& varied);

}  // namespace systolab
