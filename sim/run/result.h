// What a run gives.
#pragma once

#include "sim/compiler/plan/plan.h"
#include "sim/cost/energy.h"

namespace systolab {

// See bound.h.
enum class Bound : std::uint8_t { compute, preload, vector, bandwidth, latency, link };
inline constexpr EnumArray<Bound, std::string_view, 6> bound_names{
    {"compute", "preload", "vector", "bandwidth", "latency", "link"}};

// The cycles that would go if a resource were twice as fast. `preload` is counted as `compute`.
using Savings = EnumArray<Bound, double, 6>;

// Of a layer, or of several.
struct Figures {
  Counters counters;
  Count macs = 0;  // that the definition needs
  Energy energy;
  PerMemory<Count> occupancy;  // the most bytes in use at once
  Bound bound = Bound::compute;
  // What `bound` is chosen by: as the folds lie, and as if a larger array could always be filled.
  Savings savings, ideal_savings;

  // In fixed point with values: of the outputs, against the same layer's in fp32.
  struct Error {
    double rms = 0, largest = 0;
  };
  std::optional<Error> error;

  Count cycles() const { return counters.cycles.sum(); }
  Count dram_bytes() const { return counters.dram_reads.sum() + counters.dram_writes.sum(); }
};

// What the machine computed from --inputs.
struct Inference {
  Count samples = 0;
  std::vector<PackedArray> outputs;
  std::string note;  // if the values were not computed in the experiment's formats, why
  // If those formats are less exact than what computed the values, what did. Accuracy and RMSE
  // then say nothing of the experiment's formats.
  std::string other_format;
  std::vector<std::string> cautions;  // about values that may have lost bits
  std::optional<Count> correct;
  std::optional<double> rmse;

  // With `sparsity.prune`: against the same samples with the weights as they were given.
  struct Pruning {
    std::optional<double> accuracy_change, rmse_change;
    double output_rms = 0;
  };
  std::optional<Pruning> pruning;

  // In training, where the outputs are those of the last epoch.
  std::vector<double> losses;  // by epoch
  std::vector<std::pair<std::string, PackedArray>> parameters;
};

struct Result {
  Experiment experiment;
  Plan plan;
  Hardware hardware;
  double standby_pj_per_cycle = 0;
  Figures total;
  std::vector<Figures> figures;  // by layer
  std::optional<Inference> inference;

  const std::vector<Layer>& layers() const { return plan.network.layers; }
  double seconds(const Figures& of) const {
    return static_cast<double>(of.cycles()) / (experiment.machine.clock_mhz * 1e6);
  }
  // Of one chip: the key `batch`, times any samples that the workload's own shapes hold.
  Count batch_samples() const { return experiment.batch * plan.network.samples; }
  double samples_per_second() const {
    return static_cast<double>(batch_samples() * experiment.chips) / seconds(total);
  }
  EnergyModel energy_model(std::size_t layer) const;
  // The figures of these layers together.
  Figures sum_of(const std::vector<std::size_t>& indices) const;
  // What the forward pass leaves in DRAM for the backward pass.
  Count saved_activation_bytes() const;
  // For each layer, its step with the most MACs, or null if the mapper chose none for it.
  std::vector<const MatrixStep*> main_steps() const;
};

}  // namespace systolab
