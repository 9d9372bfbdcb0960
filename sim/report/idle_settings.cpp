#include "sim/report/idle_settings.h"

#include <fmt/format.h>

namespace systolab {

std::vector<std::string> idle_settings(const Result& result) {
  const Experiment& experiment = result.experiment;
  const SparsitySettings& sparsity = experiment.sparsity;
  std::vector<std::string> notes;
  if (sparsity.block_density < 1 && sparsity.block_channels == 0)
    notes.emplace_back("sparsity.density.blocks does nothing without sparsity.block");
  const auto has_density = [](const Layer& layer) { return layer.density.weight.has_value(); };
  if (sparsity.prune && !sparsity.shortens_gemms() && sparsity.weight_density == 1 &&
      std::ranges::none_of(result.layers(), has_density))
    notes.emplace_back("sparsity.prune does nothing without a pattern, a block or a density");
  if (experiment.lowering == Lowering::winograd &&
      result.total.counters.array.macs == result.total.macs)
    notes.emplace_back(
        "no layer is a plain 3x3 convolution of stride 1, so Winograd only widens the PEs");
  if (experiment.machine.cores > 1 && experiment.mapping.split != CoreSplit::automatic) {
    const auto is_whole = [](const Op& op) {
      const auto* matrix = std::get_if<MatrixOp>(&op.work);
      return matrix != nullptr && matrix->share() == matrix->size;
    };
    if (const auto whole = std::ranges::count_if(result.plan.network.ops, is_whole); whole > 0)
      notes.push_back(fmt::format(
          "mapping.split leaves {} of the GEMMs on one core: they have no more than one of what "
          "it splits{}",
          whole, experiment.mapping.split == CoreSplit::k ? ", or are sparse or Winograd's" : ""));
  }
  return notes;
}

}  // namespace systolab
