#include "sim/report/header.h"

#include "models/dataflow/systolic/systolic_model.h"
#include "sim/experiment/keys.h"
#include "sim/input/yaml.h"
#include "sim/report/text.h"

namespace systolab {
namespace {

std::string workload_text(const Experiment& experiment, const Outline& network,
                          std::size_t layers) {
  const Node* name = experiment.workload().find("name");
  if (name != nullptr && name->source == default_values().back()->source)
    return network.name + " (the default)";
  if (name != nullptr) return experiment.workload().find("layers") ? network.name : name->text;

  return layers == 1 ? fmt::format("one {} layer", network.layers[0].type)
                     : fmt::format("the experiment's own {} layers", layers);
}

// In a sweep, some keys are `varied`. A format that is `auto` follows the operands', which may
// vary.
std::string precision_text(const Experiment& experiment, const Names& varied) {
  const auto varies = [&](std::string_view key) { return std::ranges::count(varied, key) > 0; };
  const bool operands_vary = varies("precision.input") || varies("precision.weight");
  const auto name = [&](std::string_view key, const Format& format) -> std::string {
    if (varies(key)) return "(varied)";
    return operands_vary && experiment.value_of(key).text == "auto" ? "auto" : format.name();
  };
  const Formats& formats = experiment.precision.formats;
  return fmt::format("{} x {} into {}, outputs {}", name("precision.input", formats.input),
                     name("precision.weight", formats.weight),
                     name("precision.accumulator", formats.accumulator),
                     name("precision.output", formats.output));
}

std::string array_text(const Experiment& experiment) {
  const Machine& machine = experiment.machine;
  const ArrayConfig& array = machine.array;
  const Pattern& pattern = experiment.sparsity.pattern;
  const char* drain = array.drain == Drain::shift ? "shift drain, " : "direct drain, ";
  if (systolic_flow(machine.dataflows[0]) == nullptr && array.drain == Drain::shift) drain = "";
  return fmt::format(
      "{}{}x{} {}{} at {:g} MHz, {}, fold overlap {}, {}{} level",
      machine.cores > 1 ? fmt::format("{} cores of ", machine.cores) : "", array.rows, array.cols,
      machine.has_one_dataflow() ? machine.dataflows[0]->name() : "best of ws, os and is",
      pattern.is_sparse() ? fmt::format(" with {}:{} selectors", pattern.kept, pattern.block) : "",
      machine.clock_mhz, precision_text(experiment, {}), array.overlap_folds ? "on" : "off", drain,
      detail_names[machine.detail]);
}

std::string dram_text(const Experiment& experiment) {
  const Machine& machine = experiment.machine;
  const DramConfig& dram = machine.dram;
  if (dram.kind == DramKind::ideal) return "ideal DRAM";
  const double peak = machine.dram_peak_bytes_per_cycle();
  const std::string rate = with_unit(peak * machine.clock_mhz * 1e6, "B/s");
  if (dram.kind == DramKind::fixed)
    return fmt::format("fixed DRAM, {:g} B/cycle ({}), latency {} cycles", peak, rate,
                       dram.latency_cycles);
  return fmt::format("DRAM {} x{} ({})",
                     printable(std::filesystem::path(experiment.dram_device).filename().string()),
                     dram.channels, rate);
}

std::string memory_text(const Experiment& experiment) {
  std::string scratchpads;
  for (const auto& [name, bytes] : experiment.machine.scratchpads.memories) {
    const std::string size = !bytes                                ? "unbounded"
                             : experiment.mapping.double_buffering ? "2 x " + bytes_text(*bytes / 2)
                                                                   : "1 x " + bytes_text(*bytes);
    scratchpads += fmt::format("{}{} {}", scratchpads.empty() ? "" : ", ", name, size);
  }
  return fmt::format("scratchpads {}; {}", scratchpads, dram_text(experiment));
}

// Adds a row with each changed setting as KEY=VALUE, but for the keys that are `left_out`.
void add_settings(const Experiment& experiment, const Names& left_out, Table& table) {
  std::string text;
  const auto add = [&](std::string_view key, const Node& value) {
    if (value.kind != Node::Kind::null && std::ranges::count(left_out, key) == 0)
      text += fmt::format("{}{}={}", text.empty() ? "" : ", ", key, to_one_line(value));
  };
  for (const Key& key : keys()) {
    if (key.path == "workload" || !experiment.is_changed(key.path)) continue;
    // A key that this point of a sweep has no use for may matter to another.
    const Node& given = experiment.value_of(key.path);
    const Node described = key.binding.describe(given, experiment);
    add(key.path,
        described.kind == Node::Kind::null && key.path.starts_with("dram.") ? given : described);
  }
  for (const Node& part : experiment.workload().items) {
    if (part.key == "weights" || part.key == "data") add("workload." + part.key, part);
    if (part.key != "params") continue;
    for (const Node& parameter : part.items) add("workload.params." + parameter.key, parameter);
  }
  for (const Node& change : experiment.layer_changes) add(change.path, change);
  if (!text.empty()) table.add({"Settings", text});
}

}  // namespace

std::string header_text(const Experiment& experiment, const Outline& network, std::size_t layers) {
  Table table("ll");
  table.add({"Workload", workload_text(experiment, network, layers)});
  table.add({"Array", array_text(experiment)});
  table.add({"Memory", memory_text(experiment)});
  // The lines above give these in words.
  add_settings(experiment,
               {"clock_mhz", "detail", "array.rows", "array.cols", "array.dataflow",
                "array.overlap_folds", "array.drain", "precision.input", "precision.weight",
                "precision.accumulator", "precision.output", "scratchpad.input",
                "scratchpad.weight", "scratchpad.output", "dram.device", "cores"},
               table);
  return table.text();
}

std::string shared_header_text(const Experiment& experiment, const Network& network,
                               const Names& varied) {
  Table table("ll");
  if (std::ranges::count(varied, "workload") + std::ranges::count(varied, "workload.name") == 0)
    table.add({"Workload", workload_text(experiment, network, network.layers.size())});
  table.add({"Precision", precision_text(experiment, varied)});
  add_settings(experiment, varied, table);
  return table.text();
}

}  // namespace systolab
