#include "sim/run/training.h"

#include <cmath>
#include <random>

#include "sim/run/score.h"

namespace systolab {
namespace {

// Glorot and Bengio's uniform weights.
std::map<TensorId, Values> draw_missing_weights(const Plan& plan, Count seed) {
  std::map<TensorId, Values> drawn;
  for (const MatrixStep* step : plan.matrix_steps()) {
    const MatrixOp* matrix = &step->op;
    const TensorId id = matrix->operands[Operand::weight].tensor;
    const GemmShape shape = gemm_shape(matrix->size);
    const Count fan_out = shape[Dim::n] * shape[Dim::k] / matrix->size[Loop::channel];
    const double limit = std::sqrt(6 / static_cast<double>(shape[Dim::k] + fan_out));
    if (const Tensor& weights = plan.tensors[id];
        weights.is_constant() && !weights.values && !drawn.contains(id)) {
      drawn[id] = [=, count = weights.elements()] {
        std::mt19937_64 random(seed << 24 | id);
        std::vector<double> values(count);
        for (double& value : values)
          value = limit * (std::ldexp(static_cast<double>(random() >> 11), -52) - 1);
        return values;
      };
    }
  }
  return drawn;
}

// A class becomes a one among zeros, unless the network has only one output.
NdArray targets_of(const PackedArray& labels, Shape shape) {
  const Count each = elements_of(shape) / shape[0];
  NdArray targets{{'f', 4}, std::move(shape), labels.values()};
  if (labels.type.kind == 'f' || each == 1) return targets;
  const std::vector<double> classes =
      std::exchange(targets.values, std::vector<double>(elements_of(targets.shape)));
  for (Count sample = 0; sample < std::ssize(classes); ++sample)
    targets.values[sample * each + static_cast<Count>(classes[sample])] = 1;
  return targets;
}

double loss_of(Loss kind, const std::vector<double>& outputs, const NdArray& targets) {
  if (kind == Loss::mse) return std::pow(rms_difference(outputs, targets.values), 2);
  const Count classes = *std::find_if(targets.shape.rbegin(), targets.shape.rend(),
                                      [](Count size) { return size > 1; });
  double sum = 0;
  for (Count first = 0; first < std::ssize(outputs); first += classes) {
    const std::span row(&outputs[first], classes);
    const double most = *std::ranges::max_element(row);
    double exponentials = 0;
    for (const double output : row) exponentials += std::exp(output - most);
    for (Count i = 0; i < classes; ++i)
      sum -= targets.values[first + i] * (row[i] - most - std::log(exponentials));
  }
  return sum * static_cast<double>(classes) / static_cast<double>(outputs.size());
}

}  // namespace

Outcome train(const Plan& plan, const Experiment& experiment, const RunOptions& options) {
  const LoweredOutline& network = plan.network;
  if (!options.labels)
    throw InputError("training on --inputs needs what the network is to learn; add --labels L.npy");
  if (!std::ranges::all_of(plan.tensors,
                           [](const PlannedTensor& tensor) {
                             return !tensor.dram || tensor.format.storage == Precision::fp32;
                           }) ||
      std::ranges::any_of(plan.tensors,
                          [](const Tensor& tensor) { return tensor.quantisation.has_value(); }))
    experiment.value_of("precision.input")
        .fail(
            "training has values only in fp32, for a model that is not quantised; set "
            "precision=fp32, or leave --inputs out");

  const Count samples = std::max<Count>(
      1, options.inputs[0].array.size() / elements_of(network.inputs[0].view.shape));
  if (samples % experiment.batch != 0)
    experiment.value_of("batch").fail(
        "{} samples do not fill batches of {}; use a batch that divides them", samples,
        experiment.batch);
  Shape shape = network.outputs[0].view.shape;
  shape.insert(shape.begin(), samples);
  // A workload may hold several samples itself, each with a label.
  if (network.samples > 1 && shape[1] == network.samples) {
    shape[1] *= samples;
    shape.erase(shape.begin());
  }
  const Count labelled = shape[0];
  check_labels(*options.labels, shape, labelled);
  const NdArray targets = targets_of(options.labels->array, shape);
  std::vector<Feed> feeds = options.inputs;
  feeds.push_back({"labels", options.labels->source, targets});
  Host host(plan, experiment, feeds, draw_missing_weights(plan, experiment.training.seed));

  Outcome outcome;
  Inference& inference = outcome.inference.emplace(Inference{labelled});
  Ledger sums(network.layers.size());
  for (Count epoch = 0; epoch < experiment.training.epochs; ++epoch) {
    for (PackedArray& output : host.outputs) output.bytes.clear();
    for (Count sample = 0; sample < samples; sample += experiment.batch) {
      if (options.on_batch)
        options.on_batch((epoch * samples + sample) / experiment.batch,
                         experiment.training.epochs * samples / experiment.batch);
      const bool is_reported = epoch + sample == 0;
      Probes probes = host.probes(sample, is_reported ? options.probes : Probes{});
      probes.unload = [&](const std::byte* dram) {
        host.unload(dram, sample);
        host.keep_updates(dram);
      };
      Simulation step = simulate(plan, experiment.machine, probes, host.values());
      for (std::size_t layer = 0; layer < sums.size(); ++layer) sums[layer] += step.ledger[layer];
      if (is_reported) outcome.simulation = std::move(step);
    }
    inference.losses.push_back(
        loss_of(experiment.training.loss, host.outputs[0].values(), targets));
    if (!std::isfinite(inference.losses.back()))
      experiment.value_of("training.learning_rate")
          .fail("the loss is no longer a number in epoch {}; use a lower rate", epoch + 1);
  }
  set_value_counts(outcome.simulation.ledger, sums, host.overflows);
  for (const auto& [name, id] : network.parameters)
    inference.parameters.emplace_back(name, host.constant(id));
  inference.outputs = std::move(host.outputs);
  score(options.labels->array.unpacked(), inference);
  return outcome;
}

}  // namespace systolab
