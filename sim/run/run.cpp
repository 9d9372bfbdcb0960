#include "sim/run/run.h"

#include "sim/compiler/compile.h"
#include "sim/run/bound.h"
#include "sim/run/inference.h"
#include "sim/run/training.h"
#include "sim/workload/load.h"

namespace systolab {
namespace {

// Counts that grow with every PE and every cycle must not overflow.
void check_size(const Experiment& experiment, const Network& network) {
  const Machine& machine = experiment.machine;
  const ArrayConfig& array = machine.array;
  double cycles = 0;
  for (const Layer& layer : network.layers) {
    const auto size = [&](Dim dim) { return static_cast<double>(layer.shape[dim]); };
    const double samples = static_cast<double>(experiment.batch * layer.groups);
    // The longest that any dataflow takes, if every operand came from DRAM for every fold.
    const double sides = static_cast<double>(std::min(array.rows, array.cols));
    const double words = samples * (size(Dim::m) / sides + 1) * (size(Dim::k) / sides + 1) *
                         (size(Dim::n) / sides + 1) * sides;
    cycles += words * std::max(1.0, 1 / machine.memory_bytes_per_cycle());
  }
  if (cycles > 0x1p50 || cycles * static_cast<double>(machine.pes()) > 0x1p60) {
    throw InputError(
        "the run could take {:.3g} cycles of {} PEs, which is past the limits of 2^50 cycles and "
        "2^60 PE-cycles; use a smaller workload",
        cycles, machine.pes());
  }
}

// The register level holds each tile's operands as words, with or without values.
void check_register_level(const Plan& plan) {
  constexpr double most_elements = 0x1p28;
  for (const MatrixStep* step : plan.matrix_steps()) {
    const auto [m, k, n] = gemm_shape(step->mapping.tile).items;
    const double elements = static_cast<double>(m) * static_cast<double>(k + n) +
                            static_cast<double>(k) * static_cast<double>(n);
    if (elements > most_elements)
      throw InputError(
          "{}: its tiles of {:.3g} elements are past the register level's limit of 2^28; use "
          "smaller scratchpads, or `detail: event`",
          plan.network.layers[step->layer].origin, elements);
  }
}

// When layers overlap, a GEMM's first weights load while those of the GEMM before are still in use.
PerMemory<Count> peak_occupancy(const Plan& plan) {
  PerMemory<Count> peak;
  for (const Step& step : plan.steps) keep_larger(peak, step->occupancy);
  if (!plan.overlap_layers) return peak;
  Count before = 0;
  for (const MatrixStep* step : plan.matrix_steps()) {
    const Buffer& weights = step->buffers[Operand::weight];
    const Count both = weights.tile_bytes + std::exchange(before, weights.tile_bytes);
    peak[weights.memory] =
        std::max(peak[weights.memory], std::min(plan.scratchpad_bytes[weights.memory], both));
  }
  return peak;
}

}  // namespace

Plan plan_for(const Experiment& experiment, const Network& network, Storage storage) {
  check_size(experiment, network);
  Machine machine = experiment.machine;
  machine.detail = Detail::event;
  Testbed testbed(machine);
  Evaluator evaluator{[&](const Plan& trial) { return testbed.time(trial).ledger[0]; }, {}};
  if (experiment.mapping.objective == Objective::latency)
    return compile(network, experiment, evaluator, storage);

  // An unbounded scratchpad has no size yet, so the mapper takes it to cost as the default's does.
  constexpr Count usual = Count{256} << 10;
  Experiment one_core = experiment;  // since it weighs one core's share
  one_core.machine.cores = 1;
  PerMemory<Count> sizes;
  sizes.items.fill(usual);
  const Hardware hardware(one_core, sizes);
  const Count interval = std::max<Count>(1, machine.dram.device.tREFI);
  const auto cycles = static_cast<Count>(
      std::ceil(static_cast<double>(interval) * machine.dram.cycles_per_clock(machine.clock_mhz)));
  const double standby = standby_pj_per_cycle(machine, {interval, interval, 1}, cycles) *
                         static_cast<double>(machine.dram.channels);
  const EnergyModel model(one_core, hardware, experiment.precision.formats,
                          experiment.sparsity.pattern, standby);
  evaluator.energy = [&](const Counters& counters) { return model.energy(counters).total(); };
  return compile(network, experiment, evaluator, storage);
}

Result run(const Experiment& experiment, const Network& network, const RunOptions& options) {
  return run(experiment, network, plan_for(experiment, network), options);
}

Result run(const Experiment& experiment, const Network& network, Plan plan,
           const RunOptions& options) {
  if (experiment.machine.detail == Detail::registers || options.probes.frames.show)
    check_register_level(plan);
  Outcome outcome = options.inputs.empty()
                        ? Outcome{simulate(plan, experiment.machine, options.probes)}
                    : experiment.mode == Mode::training ? train(plan, experiment, options)
                                                        : infer(plan, experiment, network, options);
  const PerMemory<Count> peak = peak_occupancy(plan);
  Result result{experiment, std::move(plan), Hardware(experiment, peak)};
  result.standby_pj_per_cycle = standby_pj_per_cycle(experiment.machine, outcome.simulation.standby,
                                                     outcome.simulation.total().cycles.sum());
  result.inference = std::move(outcome.inference);
  result.total.occupancy = peak;
  for (std::size_t index = 0; index < result.layers().size(); ++index) {
    const Layer& layer = result.layers()[index];
    Figures& figures =
        result.figures.emplace_back(Figures{outcome.simulation.ledger[index], layer.macs()});
    result.total.macs += figures.macs;
    ArrayCounters& array = figures.counters.array;
    if (experiment.machine.array.zero_gating && options.inputs.empty()) {
      array.gated_macs = std::llround(static_cast<double>(array.macs) *
                                      (1 - result.plan.network.lowerings[index].nonzero_macs));
    }
    if (!outcome.errors.empty()) figures.error = result.total.error = outcome.errors[index];
    result.total.counters += figures.counters;
  }
  for (const Step& step : result.plan.steps)
    keep_larger(result.figures[step->layer].occupancy, step->occupancy);
  find_bounds(result);
  price(result);
  return result;
}

void price(Result& result) {
  result.hardware = Hardware(result.experiment, result.total.occupancy);
  result.total.energy = {};
  for (std::size_t index = 0; index < result.figures.size(); ++index) {
    Figures& figures = result.figures[index];
    figures.energy = result.energy_model(index).energy(figures.counters);
    result.total.energy += figures.energy;
  }
}

Network network_for(const Experiment& experiment, const RunOptions& options) {
  Names fed;
  for (const Feed& feed : options.inputs) fed.emplace_back(feed.name);
  return load_workload(experiment.workload(), experiment.skip_unsupported, fed);
}

Result run(const Experiment& experiment, const RunOptions& options) {
  return run(experiment, network_for(experiment, options), options);
}

}  // namespace systolab
