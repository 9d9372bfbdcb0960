// The mapper chooses each step's tiles. For a GEMM it ranks the mappings by estimate, and then
// tries the best few on the simulated machine.
#pragma once

#include <map>

#include "sim/compiler/mapper/search.h"
#include "sim/compiler/plan/plan.h"

namespace systolab {

// No tile of a layer fits.
struct ScratchpadsTooSmall : InputError {
  ScratchpadsTooSmall(const InputError& error, const PerMemory<Count>& bytes)
      : InputError(error), needed(bytes) {}

  PerMemory<Count> needed;  // bytes, for the smallest tile
};

// How the mapper learns what a mapping is worth. The compiler has no simulator and knows no costs,
// so its caller lends it these two.
struct Evaluator {
  std::function<Counters(const Plan&)> simulate;
  EnergyFunction energy;
};

class Mapper {
 public:
  Mapper(const Experiment& experiment, const Evaluator& evaluator)
      : experiment_(experiment), evaluator_(evaluator) {}

  // The objective of a step's best tiles, with what now stays on chip. Infinite if nothing fits.
  double estimate(const Plan& plan, const Step& step);
  // Gives the step its tiles. Throws an InputError, with the size that would do, if nothing fits.
  void choose_tiles(const Plan& plan, Step& step);

 private:
  struct Known {
    std::optional<double> estimate;
    std::optional<Mapping> chosen;
  };

  double estimate(const Plan& plan, const MatrixStep& step);
  double estimate(const Plan& plan, const VectorStep& step) const;
  // These two have no choice that depends on what stays on chip.
  static double estimate(const Plan& /*plan*/, const Im2colStep& /*step*/) { return 0; }
  static double estimate(const Plan& /*plan*/, const CollectiveStep& /*step*/) { return 0; }

  void choose_tiles(const Plan& plan, MatrixStep& step);
  void choose_tiles(const Plan& plan, VectorStep& step) const;
  static void choose_tiles(const Plan& plan, Im2colStep& step);
  static void choose_tiles(const Plan& /*plan*/, CollectiveStep& /*step*/) {}

  const Pin* pin_of(const Plan& plan, const MatrixStep& step) const;
  Mapping run_trials(const Plan& plan, const MatrixStep& step,
                     const std::vector<Candidate>& candidates) const;
  [[noreturn]] void refuse(const Plan& plan, const StepBase& step,
                           const PerOperand<Count>& tile_bytes, std::string_view what) const;

  const Experiment& experiment_;
  const Evaluator& evaluator_;
  std::map<std::pair<TilingProblem, const Pin*>, Known> known_;  // each problem is searched once
};

// A plan of one GEMM of another plan, on which to try mappings.
class TrialPlan {
 public:
  TrialPlan(const Plan& plan, const MatrixStep& step, const Experiment& experiment);
  // Valid until the next call.
  const Plan& with(const Mapping& mapping);

 private:
  const Experiment& experiment_;
  Plan plan_;
};

}  // namespace systolab
