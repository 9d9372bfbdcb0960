#include "sim/run/what_if.h"

#include "sim/run/run.h"

namespace systolab {

std::vector<WhatIf> what_if_doubled(const Settings& settings, const Network& network) {
  const Experiment base = settings.resolve();
  const Machine& machine = base.machine;
  std::vector<WhatIf> all;
  const auto attempt = [&](const std::string& change,
                           const std::vector<std::pair<std::string, Count>>& keys,
                           const std::string& why_not) {
    WhatIf& what_if = all.emplace_back(WhatIf{change, {}, keys.empty() ? why_not : ""});
    if (keys.empty()) return;
    try {
      Settings changed = settings;
      changed.set("detail=event");
      for (const auto& [key, value] : keys)
        changed.set(fmt::format("{}={}", key, 2 * value), "doubled");
      for (const Figures& figures : run(changed.resolve(), network).figures)
        what_if.cycles.push_back(figures.cycles());
    } catch (const InputError& error) {
      what_if.why_not = error.what();
    }
  };

  std::vector<std::pair<std::string, Count>> channels;
  if (machine.dram.kind != DramKind::ideal)
    channels.emplace_back("dram.channels", machine.dram.channels);
  attempt("twice the DRAM bandwidth", channels, "the DRAM is ideal");
  std::vector<std::pair<std::string, Count>> scratchpads;
  for (const Operand operand : all_operands) {
    if (base.scratchpad[operand])
      scratchpads.emplace_back(fmt::format("scratchpad.{}", operand_names[operand]),
                               *base.scratchpad[operand]);
  }
  attempt("twice the scratchpads", scratchpads, "they are unbounded");
  attempt("twice the array's rows", {{"array.rows", machine.array.rows}}, "");
  attempt("twice the array's columns", {{"array.cols", machine.array.cols}}, "");
  if (machine.cores > 1) attempt("twice the cores", {{"cores", machine.cores}}, "");
  if (base.mode == Mode::training || base.lowering == Lowering::winograd ||
      std::ranges::any_of(network.layers, [](const Layer& layer) { return layer.macs() == 0; })) {
    attempt("twice the vector lanes", {{"vector.lanes", machine.vector_lanes}}, "");
  }
  return all;
}

}  // namespace systolab
