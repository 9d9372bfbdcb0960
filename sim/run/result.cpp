#include "sim/run/result.h"

#include "sim/run/bound.h"

namespace systolab {

Figures Result::sum_of(const std::vector<std::size_t>& indices) const {
  Figures sum;
  for (const std::size_t index : indices) {
    const Figures& layer = figures[index];
    sum.counters += layer.counters;
    sum.macs += layer.macs;
    sum.energy += layer.energy;
    sum.savings += layer.savings;
    sum.ideal_savings += layer.ideal_savings;
    if (indices.size() == 1) sum.error = layer.error;  // errors do not add up
    keep_larger(sum.occupancy, layer.occupancy);
  }
  sum.bound = bound_of(sum);
  return sum;
}

EnergyModel Result::energy_model(std::size_t layer) const {
  const Formats& formats = experiment.precision.of_layer(layers()[layer].name);
  const LayerLowering& lowering = plan.network.lowerings[layer];
  return {experiment, hardware, lowering.is_winograd ? with_winograd(formats) : formats,
          lowering.pattern, standby_pj_per_cycle};
}

Count Result::saved_activation_bytes() const {
  std::vector<bool> is_activation(plan.tensors.size());
  Count bytes = 0;
  for (const Step& step : plan.steps) {
    const bool is_forward = static_cast<std::size_t>(step->layer) < plan.network.forward_layers;
    if (is_forward) is_activation[step->output] = true;
    for (const TensorId id : step->inputs) {
      if (!is_forward && is_activation[id]) bytes += plan.tensors[id].bytes;
      is_activation[id] = is_forward && !plan.tensors[id].is_constant();
    }
  }
  return bytes;
}

std::vector<const MatrixStep*> Result::main_steps() const {
  std::vector<const MatrixStep*> steps(layers().size());
  if (!plan.written.empty()) return steps;
  for (const MatrixStep* step : plan.matrix_steps()) {
    const MatrixStep*& largest = steps[step->layer];
    if (largest == nullptr || macs_of(step->op.size) > macs_of(largest->op.size)) largest = step;
  }
  return steps;
}

}  // namespace systolab
