#include "sim/scalesim/layer_run.h"

#include "sim/experiment/settings.h"
#include "sim/run/run.h"
#include "sim/workload/yaml/reader.h"

namespace systolab::scalesim {
namespace {

// Without its zeros a sparse layer is no convolution, so it runs as the GEMM that is left.
TopologyLayer as_simulated(const Schedule& schedule) {
  if (schedule.layer().kept == schedule.layer().block) return schedule.layer();
  TopologyLayer gemm{{true}, schedule.layer().name};
  gemm.height.input = schedule.shape()[Dim::m];
  gemm.channels = schedule.shape()[Dim::k];
  gemm.filters = schedule.shape()[Dim::n];
  return gemm;
}

// The reports have no column for partial sums that are read back.
bool is_reported(const CommandSpan& span) {
  return span.queue == Queue::store ||
         (span.queue == Queue::load && span.scratchpad != Operand::output);
}

}  // namespace

LayerRun::LayerRun(const Config& config, const TopologyLayer& layer)
    : schedule(config, layer), stalls_(config.bandwidth > 0) {
  Settings settings;
  settings.apply(config.machine(true));
  const Experiment experiment = settings.resolve();
  machine_ = experiment.machine;
  plan_ = plan_for(experiment, read_yaml_workload(topology_document({as_simulated(schedule)})));

  observe([&](const CommandSpan& span) {
    whole_cycles = std::max(whole_cycles, span.end);
    if (span.queue == Queue::compute && first_cycle_ < 0) first_cycle_ = span.start;
    if (span.queue == Queue::compute) cycles = span.end - first_cycle_;
    if (!is_reported(span)) return;
    Accesses& accesses = dram[span.scratchpad];
    if (accesses.words == 0) accesses.start = span.start;
    accesses.stop = std::max(span.start, span.end - 1);
    accesses.words += span.far_end->elements();
  });
  if (!stalls_) cycles = whole_cycles = schedule.cycles();
  for (const Operand operand : all_operands) {
    sram[operand] = schedule.accesses(operand);
    dram[operand].start = stalls_ ? dram[operand].start - first_cycle_ : 0;
    dram[operand].stop = stalls_ ? dram[operand].stop - first_cycle_ : cycles - 1;
  }
}

void LayerRun::observe(const CommandObserver& show) const {
  Probes probes;
  probes.commands = show;
  simulate(plan_, machine_, probes);
}

void LayerRun::replay(const std::function<void(const Transfer&)>& show) const {
  PerOperand<Count> moved;
  observe([&](const CommandSpan& span) {
    if (!is_reported(span)) return;
    const Operand operand = span.scratchpad;
    if (stalls_)
      return show({operand, span.start - first_cycle_, span.end - first_cycle_, *span.far_end});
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
