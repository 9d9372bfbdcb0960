// Some formats have timing and costs, but cannot hold a model's values: int8 cannot hold a float
// model's, for one. The values are then computed in other formats, by a plan that stands in. It has
// the timed plan's own tiles in their order, so that a wrong tile still gives a wrong answer. Only
// Winograd's layers, which have values in fp32 alone, are mapped anew, by im2col.
#pragma once

#include "sim/run/run.h"

namespace systolab {

struct StandIn {
  Plan plan;
  Storage storage;
  std::string note;
  std::string other_format;  // see Inference
};

// Nothing if the plan can compute the values itself.
std::optional<StandIn> stand_in_for(const Plan& plan, const Experiment& experiment,
                                    const Network& network);

}  // namespace systolab
