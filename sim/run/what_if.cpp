#include "sim/run/what_if.h"

#include "sim/run/run.h"

namespace systolab {

namespace {

using Changes = std::vector<std::pair<std::string, Count>>;

Changes halved_latencies(const DramConfig& dram) {
  if (dram.kind == DramKind::ideal) return {};
  if (dram.kind == DramKind::fixed) return {{"dram.latency_cycles", dram.latency_cycles / 2}};
  const DramDevice& device = dram.device;
  Changes changes{{"CL", device.CL},
                  {"CWL", device.CWL},
                  {"tRCD", device.tRCD},
                  {"tRP", device.tRP},
                  {"tRAS", device.tRAS}};
  for (auto& [key, clocks] : changes) {
    key.insert(0, "dram.overrides.");
    clocks /= 2;
  }
  return changes;
}

}  // namespace

std::vector<WhatIf> what_if_doubled(const Settings& settings, const Network& network) {
  const Experiment base = settings.resolve();
  const Machine& machine = base.machine;
  std::vector<WhatIf> all;
  const auto attempt = [&](const std::string& change, const Changes& keys,
                           const std::string& why_not) {
    WhatIf& what_if = all.emplace_back(WhatIf{change, {}, keys.empty() ? why_not : ""});
    if (keys.empty()) return;
    try {
      Settings changed = settings;
      changed.set("detail=event");
      for (const auto& [key, value] : keys)
        changed.set(fmt::format("{}={}", key, value), "doubled");
      for (const Figures& figures : run(changed.resolve(), network).figures)
        what_if.cycles.push_back(figures.cycles());
    } catch (const InputError& error) {
      what_if.why_not = error.what();
    }
  };

  Changes channels;
  if (machine.dram.kind != DramKind::ideal)
    channels.emplace_back("dram.channels", 2 * machine.dram.channels);
  attempt("twice the DRAM bandwidth", channels, "the DRAM is ideal");
  if (machine.memory_bytes_per_cycle() < machine.dram_peak_bytes_per_cycle()) {
    attempt(
        "twice the interconnect's bandwidth",
        {{"interconnect.bytes_per_cycle", std::llround(2 * machine.interconnect_bytes_per_cycle)}},
        "");
  }
  attempt("half the DRAM latency", halved_latencies(machine.dram), "the DRAM is ideal");
  Changes scratchpads;
  for (const auto& [name, bytes] : machine.scratchpads.memories) {
    if (bytes) scratchpads.emplace_back(fmt::format("scratchpad.{}", name), 2 * *bytes);
  }
  attempt("twice the scratchpads", scratchpads, "they are unbounded");
  attempt("twice the array's rows", {{"array.rows", 2 * machine.array.rows}}, "");
  attempt("twice the array's columns", {{"array.cols", 2 * machine.array.cols}}, "");
  if (machine.cores > 1) attempt("twice the cores", {{"cores", 2 * machine.cores}}, "");
  if (base.mode == Mode::training || base.lowering == Lowering::winograd ||
      std::ranges::any_of(network.layers, [](const Layer& layer) { return layer.macs() == 0; })) {
    attempt("twice the vector lanes", {{"vector.lanes", 2 * machine.vector_lanes}}, "");
  }
  return all;
}

}  // namespace systolab
