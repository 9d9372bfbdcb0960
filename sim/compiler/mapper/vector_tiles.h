// Tiles for the steps that are not GEMMs.
#pragma once

#include "sim/compiler/plan/plan.h"

namespace systolab {

struct VectorTiling {
  Coordinates tile;
  double cycles = 0;  // an estimate; infinite if the tile does not fit
  double dram_bytes = 0;
};

// The quickest tiling that fits, or else the smallest.
VectorTiling best_tiling(const Plan& plan, const VectorStep& step, const Experiment& experiment);

// The largest tile whose inputs are double-buffered, or else a single element.
Box best_tile(const Plan& plan, const Im2colStep& step);

}  // namespace systolab
