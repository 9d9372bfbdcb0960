#include "sim/run/reference.h"

#include <cmath>

namespace systolab {
namespace {

// The input scratchpad decides how attention is split, and both runs must split it alike.
Experiment roomy(Experiment experiment) {
  experiment.machine.detail = Detail::event;
  experiment.machine.dram = {};
  experiment.machine.interconnect_bytes_per_cycle = experiment.machine.dram_peak_bytes_per_cycle();
  experiment.mapping.layers.clear();
  experiment.mapping.has_commands = false;
  MemoryTable& scratchpads = experiment.machine.scratchpads;
  for (const Operand operand : {Operand::weight, Operand::output}) {
    if (scratchpads.holder[operand] != scratchpads.holder[Operand::input])
      scratchpads.of(operand).bytes.reset();
  }
  return experiment;
}

}  // namespace

LayerOutputs::LayerOutputs(const Plan& plan) : plan_(plan), tensors_(plan.network.layers.size()) {
  for (const Step& step : plan.steps) tensors_[step->layer] = step->output;
  for (const TensorId id : tensors_) copies_[id].resize(plan.tensors[id].bytes);
}

void LayerOutputs::record(const WrittenTile& tile) {
  const auto copy = copies_.find(tile.tensor);
  if (copy == copies_.end() || tile.is_on_chip != plan_.tensors[tile.tensor].chip.has_value())
    return;
  Strided to = tile.to;
  to.address = 0;
  scatter(Runs(to), tile.data, copy->second.data());
}

std::vector<double> LayerOutputs::of(std::size_t layer) const {
  const PlannedTensor& tensor = plan_.tensors[tensors_[layer]];
  Placement placement = tensor.chip ? *tensor.chip : *tensor.dram;
  placement.address = 0;
  std::vector<double> values;
  for (const Word word : read_tensor(placement, copies_.at(tensors_[layer]).data()))
    values.push_back(tensor.format.decode(word));
  return values;
}

Reference::Reference(const Plan& plan, Experiment experiment, const Network& network,
                     const std::vector<Feed>& feeds)
    : fixed_outputs(plan),
      experiment_(roomy(std::move(experiment))),
      plan_(plan_for(experiment_, network, Storage::model)),
      host_(plan_, experiment_, feeds),
      own_(plan_),
      sums_(plan.network.layers.size()) {}

void Reference::compare(Count first_sample) {
  Probes probes = host_.probes(first_sample);
  probes.tiles = [&](const WrittenTile& tile) { own_.record(tile); };
  simulate(plan_, experiment_.machine, probes, host_.values());
  const Count real = std::min(experiment_.batch, host_.samples() - first_sample);
  for (std::size_t layer = 0; layer < sums_.size(); ++layer) {
    const std::vector<double> exact = own_.of(layer);
    const std::vector<double> fixed = fixed_outputs.of(layer);
    Sums& sums = sums_[layer];
    for (Count i = 0; i < std::ssize(exact) * real / experiment_.batch; ++i) {
      if (!std::isfinite(exact[i])) continue;
      const double error = std::abs(fixed[i] - exact[i]);
      sums = {sums.squares + error * error, std::max(sums.largest, error), sums.count + 1};
    }
  }
}

std::vector<Figures::Error> Reference::errors() const {
  std::vector<Figures::Error> all;
  for (const Sums& sums : sums_)
    all.push_back({std::sqrt(sums.squares / std::max(1.0, sums.count)), sums.largest});
  return all;
}

}  // namespace systolab
