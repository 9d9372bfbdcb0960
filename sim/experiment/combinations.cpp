#include "sim/experiment/combinations.h"

#include "models/dataflow/model_faults.h"
#include "models/dataflow/systolic/systolic_model.h"

namespace systolab {
namespace {

// The key with which the layers' weights are no longer as they were given, if there is one.
const char* sparse_key(const SparsitySettings& sparsity) {
  return sparsity.pattern.is_sparse()  ? "sparsity.pattern"
         : sparsity.block_channels > 0 ? "sparsity.block"
         : sparsity.prune              ? "sparsity.prune"
                                       : nullptr;
}

// What the array's model, and the level of detail at which it runs, have no way to do.
void check_array(const Experiment& experiment) {
  const Machine& machine = experiment.machine;
  const ArrayModel& model = *machine.dataflows[0];
  if (const std::string fault = fault_in(model, machine.array); !fault.empty())
    experiment.value_of("array.dataflow")
        .fail("the model of `{}` is wrong for {}x{} PEs: {}", model.name(), machine.array.rows,
              machine.array.cols, fault);
  if (experiment.sparsity.pattern.is_sparse() && !model.has_selectors())
    experiment.value_of("sparsity.pattern")
        .fail("the PEs of `{}` have no selectors for N:M; leave this key out", model.name());
  const Node& detail = experiment.value_of("detail");
  if (machine.detail == Detail::registers && !model.clocked(machine.array))
    detail.fail("the model of `{}` has only its laws; use `event`", model.name());
  if (machine.detail != Detail::pes) return;
  experiment.require_systolic("`detail: pe`");
  if (experiment.sparsity.shortens_gemms())
    detail.fail("the PEs of `pe` skip no zeros; with a pattern or blocks, use `register`");
  // The skew registers are modules too, and their number grows with the square of a side.
  constexpr Count most_lanes = 64;
  if (const Count side = std::max(machine.array.rows, machine.array.cols); side > most_lanes)
    detail.fail(
        "a side of {} PEs is past the limit of {} for `pe`; use a smaller array, or `register`",
        side, most_lanes);
  constexpr Count most_pes = 1024;
  if (machine.pes() > most_pes)
    detail.fail("{} PEs are past the limit of {} for `pe`; use a smaller array, or `register`",
                machine.pes(), most_pes);
}

}  // namespace

void check_combinations(const Experiment& experiment) {
  check_array(experiment);
  const bool trains = experiment.mode == Mode::training;
  if (const char* key = sparse_key(experiment.sparsity)) {
    if (trains)
      experiment.value_of(key).fail(
          "training would fill the zeros in again; use it with `mode: inference`");
    if (experiment.lowering != Lowering::implicit)
      experiment.value_of(key).fail(
          "this is for the weights as the address generator meets them; use it with `lowering: "
          "implicit`");
  }
  if (trains && experiment.lowering == Lowering::winograd)
    experiment.value_of("lowering")
        .fail("Winograd's weights are transformed once, beforehand; use it with `mode: inference`");
  if (!trains && experiment.chips > 1)
    experiment.value_of("chips").fail(
        "several chips share a training step; add `mode: training`, or use `cores`");
  if (experiment.mapping.has_commands) experiment.require_plain("mapping.commands");
}

void Experiment::require_systolic(std::string_view purpose) const {
  if (systolic_flow(machine.dataflows[0]) == nullptr)
    value_of("array.dataflow").fail("{} is for the systolic array; use ws, os or is", purpose);
}

void Experiment::require_plain(std::string_view purpose) const {
  const char* key = machine.cores > 1                ? "cores"
                    : mode == Mode::training         ? "mode"
                    : lowering == Lowering::winograd ? "lowering"
                                                     : sparse_key(sparsity);
  if (key != nullptr)
    value_of(key).fail("{} is for dense inference by im2col on one core; leave this key out",
                       purpose);
}

}  // namespace systolab
