#include "sim/run/inference.h"

#include "sim/run/score.h"

namespace systolab {
namespace {

constexpr Count most_value_bytes = Count{8} << 30;

// Keeps a copy of what each layer stores last, wherever that goes.
class LayerOutputs {
 public:
  explicit LayerOutputs(const Plan& plan) : plan_(plan), tensors_(plan.network.layers.size()) {
    for (const Op& op : plan.network.ops) {
      if (std::holds_alternative<Im2colOp>(op.work)) continue;
      tensors_[op.layer] = op.output();
    }
    for (const TensorId id : tensors_) copies_[id].resize(plan.tensors[id].bytes);
  }

  void record(const Store& store, const std::byte* data) {
    const auto copy = copies_.find(store.tensor);
    if (copy == copies_.end() ||
        store.to_slot.has_value() != plan_.tensors[store.tensor].chip.has_value())
      return;
    Strided to = store.to;
    to.address = 0;
    scatter(Runs(to), data, copy->second.data());
  }

  std::vector<double> of(std::size_t layer) const {
    const PlannedTensor& tensor = plan_.tensors[tensors_[layer]];
    Home home = tensor.chip ? *tensor.chip : *tensor.dram;
    home.address = 0;
    std::vector<double> values;
    for (const Word word : read_tensor(home, copies_.at(tensors_[layer]).data()))
      values.push_back(tensor.format.decode(word));
    return values;
  }

 private:
  const Plan& plan_;
  std::vector<TensorId> tensors_;
  std::map<TensorId, std::vector<std::byte>> copies_;
};

// A plan that is ready to take values.
class Runner {
 public:
  Runner(Plan& plan, const Experiment& experiment, Storage storage, const std::vector<Feed>& feeds)
      : plan_(checked(plan)), host_(plan, experiment, feeds, storage) {}

  Host& host() { return host_; }

  Simulation run_batch(const Machine& machine, Count first_sample, Probes probes,
                       LayerOutputs* outputs) {
    probes.load = [&](std::byte* dram) { host_.load(dram, first_sample); };
    probes.unload = [&](const std::byte* dram) { host_.unload(dram, first_sample); };
    if (outputs != nullptr)
      probes.stores = [&](const Store& store, const std::byte* data) {
        outputs->record(store, data);
      };
    return simulate(plan_, machine, probes);
  }

 private:
  static const Plan& checked(const Plan& plan) {
    if (plan.dram_bytes > most_value_bytes) {
      throw InputError(
          "the values take {} MiB, which is past the limit of {}; use a smaller batch, or leave "
          "--inputs out",
          plan.dram_bytes >> 20, bytes_text(most_value_bytes));
    }
    return plan;
  }

  const Plan& plan_;
  Host host_;
};

// The same samples in fp32, beside a fixed-point run.
class Reference {
 public:
  Reference(const Plan& plan, Experiment experiment, const Network& network,
            const std::vector<Feed>& feeds)
      : experiment_(roomy(std::move(experiment))),
        plan_(plan_for(experiment_, network, Storage::model)),
        runner_(plan_, experiment_, Storage::model, feeds),
        own_(plan_),
        fixed_(plan),
        sums_(plan.network.layers.size()) {}

  LayerOutputs& fixed_outputs() { return fixed_; }

  void compare(Count first_sample) {
    runner_.run_batch(experiment_.machine, first_sample, {}, &own_);
    const Count real = std::min(experiment_.batch, runner_.host().samples() - first_sample);
    for (std::size_t layer = 0; layer < sums_.size(); ++layer) {
      const std::vector<double> exact = own_.of(layer);
      const std::vector<double> fixed = fixed_.of(layer);
      Sums& sums = sums_[layer];
      for (Count i = 0; i < std::ssize(exact) * real / experiment_.batch; ++i) {
        if (!std::isfinite(exact[i])) continue;
        const double error = std::abs(fixed[i] - exact[i]);
        sums = {sums.squares + error * error, std::max(sums.largest, error), sums.count + 1};
      }
    }
  }

  std::vector<Figures::Error> errors() const {
    std::vector<Figures::Error> all;
    for (const Sums& sums : sums_)
      all.push_back({std::sqrt(sums.squares / std::max(1.0, sums.count)), sums.largest});
    return all;
  }

 private:
  struct Sums {
    double squares = 0, largest = 0, count = 0;
  };

  // The input scratchpad decides how attention is split, and both runs must split it alike.
  static Experiment roomy(Experiment experiment) {
    experiment.machine.detail = Detail::event;
    experiment.machine.dram = {};
    experiment.mapping.layers.clear();
    experiment.mapping.has_commands = false;
    experiment.scratchpad[Operand::weight] = experiment.scratchpad[Operand::output] = std::nullopt;
    return experiment;
  }

  const Experiment experiment_;
  Plan plan_;
  Runner runner_;
  LayerOutputs own_, fixed_;
  std::vector<Sums> sums_;
};

}  // namespace

Outcome infer(Plan& plan, const Experiment& experiment, const Network& network,
              const RunOptions& options) {
  if (!network.lacks_values.empty())
    throw InputError("{}, so --inputs cannot be computed; leave it out to time the network",
                     network.lacks_values);
  const Formats& formats = experiment.precision.formats;
  if (!network.has_floats.empty() && !formats.weight.frac && !is_float(formats.weight.storage)) {
    throw InputError(
        "{}, and the array takes {}; save integers, or set precision=fp32 or a fixed-point format",
        network.has_floats, formats.weight.name());
  }

  // If the experiment's formats cannot hold the model's values, the same machine computes them in
  // the model's own, and the figures come from a run without values.
  Inference inference;
  const std::string obstacle =
      TensorFormats(plan.network, experiment.precision, Storage::experiment).obstacle();
  std::optional<Plan> own_formats;
  if (!obstacle.empty()) {
    own_formats = plan_for(experiment, network, Storage::model);
    const bool quantised = std::ranges::any_of(
        network.tensors, [](const Tensor& tensor) { return tensor.quantisation.has_value(); });
    inference.note =
        fmt::format("The outputs were computed in {}, because {}. Cycles and energy are for {}.",
                    quantised ? "the model's own formats" : "fp32", obstacle, formats.input.name());
  }
  Runner runner(own_formats ? *own_formats : plan, experiment,
                own_formats ? Storage::model : Storage::experiment, options.inputs);
  inference.samples = runner.host().samples();
  if (options.labels) check_labels(*options.labels, runner.host().outputs[0], inference.samples);
  std::optional<Reference> reference;
  if (formats.input.frac && !own_formats)
    reference.emplace(plan, experiment, network, options.inputs);

  Outcome outcome;
  Ledger sums(plan.network.layers.size());
  for (Count sample = 0; sample < inference.samples; sample += experiment.batch) {
    const bool is_reported = sample == 0 && !own_formats;
    Simulation batch =
        runner.run_batch(experiment.machine, sample, is_reported ? options.probes : Probes{},
                         reference ? &reference->fixed_outputs() : nullptr);
    if (reference) reference->compare(sample);
    for (std::size_t layer = 0; layer < sums.size(); ++layer) sums[layer] += batch.ledger[layer];
    if (is_reported) outcome.simulation = std::move(batch);
  }
  if (own_formats) outcome.simulation = simulate(plan, experiment.machine, options.probes);
  for (std::size_t layer = 0; layer < sums.size(); ++layer) {
    Counters& counters = outcome.simulation.ledger[layer];
    counters.array.gated_macs =
        sums[layer].array.gated_macs / ceil_div(inference.samples, experiment.batch);
    counters.overflows = sums[layer].overflows + runner.host().overflows[layer];
  }

  inference.outputs = std::move(runner.host().outputs);
  if (options.labels) score(options.labels->array.unpacked(), inference);
  if (reference) outcome.errors = reference->errors();
  outcome.inference = std::move(inference);
  return outcome;
}

}  // namespace systolab
