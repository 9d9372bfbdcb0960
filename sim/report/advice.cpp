#include "sim/report/advice.h"

#include <fmt/format.h>

#include "sim/report/metrics.h"
#include "sim/report/rollup.h"
#include "sim/report/text.h"

namespace systolab {
namespace {

// A layer's DRAM traffic over the bytes of its operations' tensors. More than 1 means tiles that
// move again.
double traffic_ratio(const Result& result, std::size_t layer) {
  Count bytes = 1;
  for (const Step& step : result.plan.steps) {
    if (std::cmp_not_equal(step->layer, layer)) continue;
    for (const TensorId id : step->inputs) bytes += result.plan.tensors[id].bytes;
    bytes += result.plan.tensors[step->output].bytes;
  }
  return static_cast<double>(result.figures[layer].dram_bytes()) / static_cast<double>(bytes);
}

std::string advice_for(const Result& result, std::size_t layer) {
  const Machine& machine = result.experiment.machine;
  const Figures& figures = result.figures[layer];
  const bool array_helps =
      20 * figures.savings[Bound::compute] >= static_cast<double>(figures.cycles());
  switch (figures.bound) {
    case Bound::compute:
      if (const double used = utilization_of(result, figures); array_helps && used < 0.25)
        return fmt::format(
            "a larger array, or another dataflow: its PEs work in only {} of their cycles",
            percent(used));
      return array_helps ? "a larger array"
                         : "another dataflow, or more cores; it could not fill a larger array";
    case Bound::preload: return "another dataflow, or a larger batch";
    case Bound::vector: return "more vector lanes";
    case Bound::latency: return "a DRAM of less latency";
    case Bound::link: return "a faster link between the chips";
    case Bound::bandwidth: break;
  }
  const std::string more = machine.memory_bytes_per_cycle() < machine.dram_peak_bytes_per_cycle()
                               ? "a wider interconnect"
                               : "more DRAM bandwidth";
  const double ratio = traffic_ratio(result, layer);
  const bool is_bounded = !machine.scratchpads.are_all_unbounded();
  if (ratio >= 1.5 && figures.macs > 0 && is_bounded)
    return fmt::format("{}, or larger scratchpads: it moves {:.1f} times the bytes of its tensors",
                       more, ratio);
  const bool is_mostly_weights =
      figures.macs > 0 && !result.layers()[layer].batch_adds_groups &&
      2 * figures.counters.dram_reads[Traffic::weight] > figures.dram_bytes();
  return is_mostly_weights ? more + ", narrower weights, or a larger batch to share them" : more;
}

}  // namespace

std::string_view reason_for(Bound bound) {
  constexpr EnumArray<Bound, std::string_view, 6> reasons{
      {"compute: the array's work takes the time",
       "preload: the array mostly waits for its stationary operand to enter, since each fold "
       "streams fewer words than the array has rows",
       "the vector unit: its work takes the time",
       "DRAM bandwidth: it waits for bytes to and from DRAM",
       "latency: it waits for single transfers, with both the array and the DRAM's bus idle",
       "the link: each message waits for the one before"}};
  return reasons[bound];
}

std::vector<SlowLayer> slowest_layers(const Result& result) {
  constexpr std::size_t most = 5;
  const auto cycles_of = [&](std::size_t layer) { return result.figures[layer].cycles(); };
  std::vector<SlowLayer> slowest;
  for (const LayerGroup& role : roll_up(result.layers(), Grouping::role)) {
    const auto cycles = static_cast<double>(result.sum_of(role.layers).cycles());
    if (cycles == 0) continue;
    slowest.push_back({std::ranges::max(role.layers, {}, cycles_of), std::ssize(role.layers),
                       cycles / static_cast<double>(result.total.cycles())});
  }
  std::ranges::stable_sort(slowest, std::greater{},
                           [&](const SlowLayer& one) { return cycles_of(one.index); });
  slowest.resize(std::min(slowest.size(), most));
  for (SlowLayer& one : slowest) {
    one.advice = advice_for(result, one.index);
    // Overlap can hide the shorter of the work and the waiting.
    const PerCause<Count>& cycles = result.figures[one.index].counters.cycles;
    const Count working = cycles[Cause::array] + cycles[Cause::vector];
    if (!result.experiment.mapping.double_buffering &&
        5 * std::min(working, cycles.sum() - working) > cycles.sum())
      one.advice.insert(0, "double buffering; or ");
  }
  return slowest;
}

}  // namespace systolab
