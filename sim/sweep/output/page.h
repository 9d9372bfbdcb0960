// A sweep's page.
#pragma once

#include "sim/sweep/journal.h"
#include "sim/sweep/output/summary.h"

namespace systolab {

// Of more than 100,000 points it shows an even sample, and all of the Pareto front.
std::string sweep_page(const Space& space, const SweepRows& rows, const Journal& journal,
                       const SweepSummary& summary);

}  // namespace systolab
