#include "sim/run/bound.h"

#include "models/dataflow/laws.h"

namespace systolab {
namespace {

// How long the transfers would keep the memory busy if none ever had to wait for its turn.
double memory_cycles(const Machine& machine, const Figures& figures) {
  const auto bytes = static_cast<double>(figures.dram_bytes());
  const double through_bus = bytes / machine.memory_bytes_per_cycle();
  if (machine.dram.kind != DramKind::banked) return through_bus;
  const DramDevice& device = machine.dram.device;
  const DramCounters& dram = figures.counters.dram;
  const Count activate_clocks =
      std::max({device.tRRD_S, device.tFAW / 4, device.tRC() / device.banks()});
  const Count clocks = std::max(
      (dram.read_bursts + dram.write_bursts) * std::max(device.burst_clocks, device.tCCD_S),
      dram.activates * activate_clocks);
  const double awake =
      1 - static_cast<double>(device.tRP + device.tRFC) / static_cast<double>(device.tREFI);
  return std::max(through_bus, static_cast<double>(clocks) *
                                   machine.dram.cycles_per_clock(machine.clock_mhz) / awake /
                                   static_cast<double>(machine.dram.channels));
}

// By layer: the share of its time in the array that twice the rows or the columns would save. It
// is a half for a large GEMM, and nothing for one that fits the array already.
std::vector<double> array_gains(const Result& result) {
  std::array<ArrayConfig, 3> arrays;
  arrays.fill(result.experiment.machine.array);
  arrays[1].rows *= 2;
  arrays[2].cols *= 2;
  std::vector<std::array<double, 3>> cycles(result.figures.size());
  for (const MatrixStep* step : result.plan.matrix_steps()) {
    const GemmShape shape = gemm_shape(step->op.share());
    for (std::size_t i = 0; i < arrays.size(); ++i) {
      const FoldLaws laws(step->mapping.dataflow, arrays[i]);
      const Count words = laws.words(shape);
      // If K or N streams, packed groups make a fold longer, so packing is left out of this guess.
      const bool packs = result.experiment.mapping.pack_groups && laws.streamed == Dim::m;
      const Count pack = packs ? std::max<Count>(1, laws.most_packed(shape)) : 1;
      const Count folds = ceil_div(step->op.share()[Loop::group], pack) * laws.folds(shape);
      cycles[step->layer][i] +=
          static_cast<double>((folds - 1) * laws.gap(words) + laws.length(words));
    }
  }
  std::vector<double> gains;
  gains.reserve(cycles.size());
  for (const auto& [now, taller, wider] : cycles)
    gains.push_back(now > 0 ? std::max(0.0, 1 - std::min(taller, wider) / now) : 0);
  return gains;
}

Savings savings_of(const Machine& machine, const Figures& figures, double array_gain) {
  const Counters& counters = figures.counters;
  const auto cycles = static_cast<double>(figures.cycles());
  Savings savings;
  if (counters.link_bytes > 0) {
    savings[Bound::link] = cycles / 2;
    return savings;
  }
  // The array also holds a fold while it waits for the next one's operands. That is not its work.
  const double array = static_cast<double>(
      std::min(counters.cycles[Cause::array],
               counters.unhindered.all / machine.cores + machine.array.rows + machine.array.cols));
  const auto vector = static_cast<double>(counters.cycles[Cause::vector]);
  const double arithmetic = array + vector;
  const double memory = std::min(cycles, memory_cycles(machine, figures));
  const double overlap = std::max(0.0, arithmetic + memory - cycles);
  // Time that overlaps the other's is saved only until the other becomes the longer.
  const auto saved = [&](double own, double other, double gain) {
    return (own - overlap) * gain +
           std::min(overlap * gain, std::max(0.0, own - other) * (1 - gain));
  };
  if (arithmetic > 0) {
    savings[Bound::compute] = saved(arithmetic, memory, array_gain * array / arithmetic);
    savings[Bound::vector] = saved(arithmetic, memory, vector / arithmetic / 2);
  }
  savings[Bound::bandwidth] = saved(memory, arithmetic, 0.5);
  if (machine.dram.kind != DramKind::ideal)
    savings[Bound::latency] =
        std::max(0.0, cycles - static_cast<double>(counters.idle_cycles) - arithmetic - memory) / 2;
  return savings;
}

}  // namespace

// If nothing would help by a twentieth, as when a layer fits the array and streams through it for
// long, this names what would if the array could be made faster.
Bound bound_of(const Figures& figures) {
  const bool helps =
      20 * std::ranges::max(figures.savings.items) >= static_cast<double>(figures.cycles());
  const Savings& savings = helps ? figures.savings : figures.ideal_savings;
  const auto bound =
      static_cast<Bound>(std::ranges::max_element(savings.items) - savings.items.begin());
  const FoldCycles& folds = figures.counters.unhindered;
  return bound == Bound::compute && folds.preloading > folds.streaming ? Bound::preload : bound;
}

void find_bounds(Result& result) {
  const Machine& machine = result.experiment.machine;
  const std::vector<double> gains = array_gains(result);
  for (std::size_t layer = 0; layer < result.figures.size(); ++layer) {
    Figures& figures = result.figures[layer];
    figures.savings = savings_of(machine, figures, gains[layer]);
    figures.ideal_savings = savings_of(machine, figures, 0.5);
    figures.bound = bound_of(figures);
    result.total.savings += figures.savings;
    result.total.ideal_savings += figures.ideal_savings;
  }
  result.total.bound = bound_of(result.total);
}

}  // namespace systolab
