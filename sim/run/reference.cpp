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
  experiment.scratchpad[Operand::weight] = experiment.scratchpad[Operand::output] = std::nullopt;
  return experiment;
}

}  // namespace

LayerOutputs::LayerOutputs(const Plan& plan) : plan_(plan), tensors_(plan.network.layers.size()) {
  for (const Op& op : plan.network.ops) {
    if (std::holds_alternative<Im2colOp>(op.work)) continue;
    tensors_[op.layer] = op.output();
  }
  for (const TensorId id : tensors_) copies_[id].resize(plan.tensors[id].bytes);
}

void LayerOutputs::record(const Store& store, const std::byte* data) {
  const auto copy = copies_.find(store.tensor);
  if (copy == copies_.end() ||
      store.to_slot.has_value() != plan_.tensors[store.tensor].chip.has_value())
    return;
  Strided to = store.to;
  to.address = 0;
  scatter(Runs(to), data, copy->second.data());
}

std::vector<double> LayerOutputs::of(std::size_t layer) const {
  const PlannedTensor& tensor = plan_.tensors[tensors_[layer]];
  Home home = tensor.chip ? *tensor.chip : *tensor.dram;
  home.address = 0;
  std::vector<double> values;
  for (const Word word : read_tensor(home, copies_.at(tensors_[layer]).data()))
    values.push_back(tensor.format.decode(word));
  return values;
}

Reference::Reference(const Plan& plan, Experiment experiment, const Network& network,
                     const std::vector<Feed>& feeds)
    : fixed_outputs(plan),
      experiment_(roomy(std::move(experiment))),
      plan_(plan_for(experiment_, network, Storage::model)),
      host_(plan_, experiment_, feeds, Storage::model),
      own_(plan_),
      sums_(plan.network.layers.size()) {}

void Reference::compare(Count first_sample) {
  Probes probes = host_.probes(first_sample);
  probes.stores = [&](const Store& store, const std::byte* data) { own_.record(store, data); };
  simulate(plan_, experiment_.machine, probes);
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
