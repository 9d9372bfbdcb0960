#include "sim/scalesim/layer_run.h"

#include "sim/compiler/mapper/mapper.h"
#include "sim/experiment/settings.h"
#include "sim/run/run.h"
#include "sim/workload/yaml/reader.h"

namespace systolab::scalesim {
namespace {

// Without its zeros a sparse layer is no convolution, so it runs as the GEMM that is left.
TopologyLayer as_simulated(const Demand& demand) {
  if (demand.layer().kept == demand.layer().block) return demand.layer();
  TopologyLayer gemm{{true}, demand.layer().name};
  gemm.height.input = demand.shape()[Dim::m];
  gemm.channels = demand.shape()[Dim::k];
  gemm.filters = demand.shape()[Dim::n];
  return gemm;
}

// The reports have no column for partial sums that are read back.
bool is_reported(const CommandSpan& span) {
  return span.queue == Queue::store ||
         (span.queue == Queue::load && span.operand != Operand::output);
}

}  // namespace

Experiment experiment_for(const Config& config) {
  Settings settings;
  settings.apply(config.machine(true));
  return settings.resolve();
}

LayerRun::LayerRun(const Config& config, const Experiment& experiment, const TopologyLayer& layer)
    : demand(config, layer), stalls_(config.bandwidth > 0) {
  map(experiment);
  Count end = 0;
  Count bytes = 0;
  observe(machine_, [&](const CommandSpan& span) {
    end = std::max(end, span.end);
    if (span.queue == Queue::compute && first_cycle_ < 0) first_cycle_ = span.start;
    if (span.queue == Queue::compute) last_cycle_ = span.end;
    bytes += span.bytes;
    if (!is_reported(span)) return;
    Accesses& accesses = dram[span.operand];
    if (accesses.words == 0) accesses.start = span.start;
    accesses.stop = std::max(span.start, span.end - 1);
    accesses.words += span.far_end->elements();
  });

  cycles = whole_cycles = demand.cycles();
  if (stalls_) {
    // Our tiles may take more folds than SCALE-Sim's schedule has. Those are no stalls: a stall is
    // a cycle that the same tiles would not take with bandwidth to spare.
    Machine ample = machine_;
    ample.dram.bytes_per_cycle = std::numeric_limits<double>::infinity();
    ample.dram.latency_cycles = 1;  // at any bandwidth, a transfer ends on the next clock edge
    std::optional<Count> first;
    Count last = 0;
    observe(ample, [&](const CommandSpan& span) {
      if (span.queue != Queue::compute) return;
      first = first.value_or(span.start);
      last = span.end;
    });
    const Count span = last_cycle_ - first_cycle_;
    cycles += std::max<Count>(0, span - (last - first.value_or(0)));
    // But no transfer may hide behind those further folds.
    cycles = std::max(cycles, ceil_div(bytes, config.bandwidth) - (end - span));
    whole_cycles = cycles + end - span;
  }
  for (const Operand operand : all_operands) {
    sram[operand] = demand.accesses(operand);
    dram[operand].start = stalls_ ? reported(dram[operand].start) : 0;
    dram[operand].stop = stalls_ ? reported(dram[operand].stop) : cycles - 1;
  }
}

// SCALE-Sim runs with SRAMs of any size, while a tile here is at least one fold.
void LayerRun::map(Experiment experiment) {
  machine_ = experiment.machine;
  const Network network = read_yaml_workload(topology_document({as_simulated(demand)}));
  try {
    plan_ = plan_for(experiment, network);
  } catch (const ScratchpadsTooSmall& error) {
    for (const Operand operand : all_operands) {
      MemoryTable& scratchpads = experiment.machine.scratchpads;
      const Count needed = error.needed[scratchpads.holder[operand]];
      if (scratchpads.of(operand).bytes < needed)
        scratchpads.of(operand).bytes = enlarged[operand] = 2 * needed;
    }
    plan_ = plan_for(experiment, network);
  }
}

void LayerRun::observe(const Machine& machine, const CommandObserver& show) const {
  Probes probes;
  probes.commands = show;
  simulate(plan_, machine, probes);
}

Count LayerRun::reported(Count cycle) const {
  if (cycle <= first_cycle_) return cycle - first_cycle_;
  if (cycle >= last_cycle_) return cycle - last_cycle_ + cycles;
  return static_cast<Count>(static_cast<__int128>(cycle - first_cycle_) * cycles /
                            (last_cycle_ - first_cycle_));
}

void LayerRun::replay(const std::function<void(const Transfer&)>& show) const {
  PerOperand<Count> moved;
  observe(machine_, [&](const CommandSpan& span) {
    if (!is_reported(span)) return;
    const Operand operand = span.operand;
    if (stalls_) return show({operand, reported(span.start), reported(span.end), *span.far_end});
    // Under CALC a transfer takes no time, so the words are spread evenly over the layer.
    const auto now = [&] {
      return static_cast<Count>(static_cast<double>(moved[operand]) /
                                static_cast<double>(dram[operand].words) *
                                static_cast<double>(cycles));
    };
    const Count start = now();
    moved[operand] += span.far_end->elements();
    show({operand, start, now(), *span.far_end});
  });
}

}  // namespace systolab::scalesim
