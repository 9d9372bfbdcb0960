#include "sim/experiment/combinations.h"

namespace systolab {
namespace {

// The key with which the layers' weights are no longer as they were given, if there is one.
const char* sparse_key(const SparsitySettings& sparsity) {
  return sparsity.pattern.is_sparse()  ? "sparsity.pattern"
         : sparsity.block_channels > 0 ? "sparsity.block"
         : sparsity.prune              ? "sparsity.prune"
                                       : nullptr;
}

}  // namespace

void check_combinations(const Experiment& experiment) {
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
