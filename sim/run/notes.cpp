#include "sim/run/notes.h"

#include <fmt/format.h>

namespace systolab {
namespace {

using Notes = std::vector<std::string>;

void note_workload(const Outline& network, Notes& notes) {
  if (const auto& skipped = network.skipped; !skipped.empty())
    notes.push_back(fmt::format("Every total is partial: it leaves out {}.",
                                join({skipped.begin(), skipped.end()}, "; ")));
  if (network.has_mixed_samples)
    notes.push_back(
        fmt::format("The layers differ in their samples, so samples_per_s counts one pass through "
                    "all of them as {}.",
                    network.samples));
  if (const auto& names = network.assumed_weights; !names.empty()) {
    const auto shown = std::min<Count>(std::ssize(names), 3);
    const Count others = std::ssize(names) - shown;
    notes.push_back(fmt::format(
        "These inputs were taken for weights that the file lacks: {}{}. If some are data, name "
        "them in workload.data.",
        join({names.begin(), names.begin() + shown}),
        others > 0 ? fmt::format(" and {} more", others) : ""));
  }
}

// Keys that were changed, and belong to a feature that is off.
void note_idle_keys(const Result& result, Notes& notes) {
  const Experiment& experiment = result.experiment;
  const Machine& machine = experiment.machine;
  const SparsitySettings& sparsity = experiment.sparsity;
  const auto need = [&](bool is_on, std::string_view feature,
                        std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
      if (!is_on && experiment.is_changed(key))
        notes.push_back(fmt::format("{} does nothing without {}.", key, feature));
    }
  };
  const bool trains = experiment.mode == Mode::training;
  const bool has_dram = machine.dram.kind != DramKind::ideal;
  need(experiment.chips > 1, "several chips",
       {"link.bytes_per_cycle", "link.latency_cycles", "link.pj_per_bit"});
  need(machine.cores > 1, "several cores", {"mapping.split"});
  need(machine.cores > 1 && has_dram, "several cores and a DRAM that is not ideal",
       {"interconnect.bytes_per_cycle"});
  need(has_dram, "a DRAM that is not ideal", {"dram.channels"});
  need(trains, "`mode: training`", {"training.loss"});
  need(trains && result.inference, "`mode: training` and --inputs",
       {"training.learning_rate", "training.epochs", "training.seed"});
  need(experiment.precision.formats.input.frac.has_value(), "fixed point",
       {"precision.rounding", "precision.overflow", "precision.table_size"});
  need(sparsity.block_channels > 0, "sparsity.block", {"sparsity.density.blocks"});
  need(machine.array.zero_gating || sparsity.weight_codec != Codec::none || sparsity.prune ||
           sparsity.shortens_gemms(),
       "zero gating, compression or pruning", {"sparsity.density.weight"});
  need(machine.array.zero_gating || sparsity.activation_codec != Codec::none,
       "zero gating or compression", {"sparsity.density.activation"});
  const auto has_density = [](const Layer& layer) { return layer.density.weight.has_value(); };
  need(!sparsity.prune || sparsity.shortens_gemms() || sparsity.weight_density < 1 ||
           std::ranges::any_of(result.layers(), has_density),
       "a pattern, a block or a density", {"sparsity.prune"});

  const Node& technology = experiment.value_of("technology");
  if (technology.find("dram_pj_per_bit") && machine.dram.kind == DramKind::banked)
    notes.emplace_back(
        "technology.dram_pj_per_bit does nothing with a DRAM device, whose energy comes from its "
        "currents.");
}

// Features that are on, and found nothing to work on.
void note_idle_features(const Result& result, Notes& notes) {
  const Experiment& experiment = result.experiment;
  if (experiment.lowering == Lowering::winograd &&
      std::ranges::none_of(result.plan.network.lowerings, &LayerLowering::is_winograd))
    notes.emplace_back(
        "No layer is a plain 3x3 convolution of stride 1, so Winograd only widens the PEs.");
  if (experiment.machine.cores == 1 || experiment.mapping.split == CoreSplit::automatic) return;
  const auto is_whole = [](const MatrixStep* step) { return step->op.cores() == 1; };
  if (const auto whole = std::ranges::count_if(result.plan.matrix_steps(), is_whole); whole > 0)
    notes.push_back(fmt::format(
        "mapping.split leaves {} of the GEMMs on one core: they have no more than one of what "
        "it splits{}.",
        whole, experiment.mapping.split == CoreSplit::k ? ", or are sparse or Winograd's" : ""));
}

}  // namespace

std::vector<std::string> notes_on(const Result& result) {
  Notes notes;
  note_workload(result.plan.network, notes);
  if (const auto& inference = result.inference) {
    if (!inference->note.empty()) notes.push_back(inference->note);
    notes.insert(notes.end(), inference->cautions.begin(), inference->cautions.end());
  }
  note_idle_keys(result, notes);
  note_idle_features(result, notes);
  return notes;
}

}  // namespace systolab
