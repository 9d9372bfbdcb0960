#include "sim/run/inference.h"

#include <cmath>

#include "sim/run/activation_zeros.h"
#include "sim/run/lost_bits.h"
#include "sim/run/reference.h"
#include "sim/run/score.h"
#include "sim/run/stand_in.h"

namespace systolab {
namespace {

Inference::Pruning effect_of_pruning(const Inference& pruned, Experiment experiment,
                                     const Network& network, const RunOptions& options) {
  experiment.sparsity = {};
  experiment.machine.detail = Detail::event;
  const Inference whole =
      run(experiment, network, {options.inputs, options.labels}).inference.value();
  Inference::Pruning effect;
  if (pruned.correct && whole.correct)
    effect.accuracy_change =
        static_cast<double>(*pruned.correct - *whole.correct) / static_cast<double>(whole.samples);
  if (pruned.rmse && whole.rmse) effect.rmse_change = *pruned.rmse - *whole.rmse;
  effect.output_rms = rms_difference(pruned.outputs[0].values(), whole.outputs[0].values());
  return effect;
}

}  // namespace

Outcome infer(const Plan& plan, const Experiment& experiment, const Network& network,
              const RunOptions& options) {
  const Formats& formats = experiment.precision.formats;
  if (!network.has_floats.empty() && !formats.weight.frac && !is_float(formats.weight.storage))
    throw InputError(
        "{}, and the array takes {}; save integers, or set precision=fp32 or a fixed-point format",
        network.has_floats, formats.weight.name());

  const std::optional<StandIn> stand_in = stand_in_for(plan, experiment, network);
  const Plan& computed = stand_in ? stand_in->plan : plan;
  Host host(computed, experiment, options.inputs);
  const Count samples = host.samples() * network.samples;
  if (options.labels) check_labels(*options.labels, host.outputs[0].shape, samples);
  std::optional<Reference> reference;
  if (formats.input.frac && (!stand_in || stand_in->storage == Storage::experiment))
    reference.emplace(computed, experiment, network, options.inputs);
  std::optional<ActivationZeros> zeros;
  if (experiment.sparsity.activation_codec != Codec::none) zeros.emplace(computed);
  // The figures then come from a run without values, after those with them.
  const bool is_timed_apart = stand_in || zeros;

  Outcome outcome;
  Ledger sums(plan.network.layers.size());
  for (Count sample = 0; sample < host.samples(); sample += experiment.batch) {
    if (options.on_batch)
      options.on_batch(sample / experiment.batch, ceil_div(host.samples(), experiment.batch));
    const bool is_reported = sample == 0 && !is_timed_apart;
    Probes probes = host.probes(sample, is_reported ? options.probes : Probes{});
    probes.load = [&](std::byte* dram) {
      host.load(dram, sample);
      if (zeros) zeros->count_inputs(dram);
    };
    probes.tiles = [&](const WrittenTile& tile) {
      if (reference) reference->fixed_outputs.record(tile);
      if (zeros) zeros->count(tile);
    };
    Simulation batch = simulate(computed, experiment.machine, probes, host.values());
    if (reference) reference->compare(sample);
    for (std::size_t layer = 0; layer < sums.size(); ++layer) sums[layer] += batch.ledger[layer];
    if (is_reported) outcome.simulation = std::move(batch);
  }
  if (is_timed_apart) {
    PlanValues measured;
    if (zeros) measured.packings = zeros->packings(plan, experiment.sparsity.activation_codec);
    outcome.simulation = simulate(plan, experiment.machine, options.probes, measured);
  }
  set_value_counts(outcome.simulation.ledger, sums, host.overflows);

  refuse_wide_integers(computed, sums);
  Inference& inference = outcome.inference.emplace(Inference{samples, std::move(host.outputs)});
  if (stand_in)
    std::tie(inference.note, inference.other_format) =
        std::tie(stand_in->note, stand_in->other_format);
  inference.cautions = cautions_on_bits(computed, options.inputs);
  if (options.labels) score(options.labels->array.unpacked(), inference);
  if (experiment.sparsity.prune)
    inference.pruning = effect_of_pruning(inference, experiment, network, options);
  if (reference) outcome.errors = reference->errors();
  return outcome;
}

void set_value_counts(Ledger& one_batch, const Ledger& all_batches,
                      const std::vector<Count>& host_overflows) {
  for (std::size_t layer = 0; layer < one_batch.size(); ++layer) {
    ArrayCounters& array = one_batch[layer].array;
    const ArrayCounters& all = all_batches[layer].array;
    if (all.macs > 0)
      array.gated_macs =
          static_cast<Count>(static_cast<__int128>(all.gated_macs) * array.macs / all.macs);
    one_batch[layer].overflows = all_batches[layer].overflows + host_overflows[layer];
  }
}

}  // namespace systolab
