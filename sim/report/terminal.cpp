#include "sim/report/terminal.h"

#include "sim/report/advice.h"
#include "sim/report/header.h"
#include "sim/report/metrics.h"
#include "sim/report/text.h"
#include "sim/run/notes.h"

namespace systolab {
namespace {

// A row for each feature that is on.
void add_features(const Result& result, Table& table) {
  const Figures& total = result.total;
  const Experiment& experiment = result.experiment;
  const auto share = [](Count part, Count whole) {
    return percent(static_cast<double>(part) / static_cast<double>(whole));
  };
  if (const Count executed = total.counters.array.macs; executed != total.macs)
    table.add({"Executed", fmt::format("{} MACs, {} of those that the layers define",
                                       grouped(executed), share(executed, total.macs))});
  if (const Count bytes = total.counters.metadata_bytes; bytes > 0)
    table.add({"Metadata", fmt::format("{}, {} of the DRAM traffic", binary_bytes(bytes),
                                       share(bytes, total.dram_bytes()))});
  if (experiment.machine.cores > 1)
    table.add({"Cores", fmt::format("each waits for the others in {} of the cycles",
                                    share(total.counters.idle_cycles, total.cycles()))});
  if (experiment.mode != Mode::training) return;
  table.add(
      {"Training",
       fmt::format(
           "{:.4g} samples/s{}; {} of saved activations, in {} of DRAM",
           result.samples_per_second(),
           experiment.chips > 1
               ? fmt::format(" on {} chips, of which the other figures are one's", experiment.chips)
               : "",
           binary_bytes(result.saved_activation_bytes()), binary_bytes(result.plan.dram_bytes))});
  if (const auto& inference = result.inference)
    table.add(
        {"Loss", fmt::format("{:.4g} in epoch 1, and {:.4g} in epoch {}", inference->losses.front(),
                             inference->losses.back(), inference->losses.size())});
}

std::string summary_text(const Result& result, bool with_total) {
  const Figures& total = result.total;
  const double joules = total.energy.total() / 1e12;
  const double seconds = result.seconds(total);
  const double operations = 2 * static_cast<double>(total.counters.array.macs);
  const Hardware& hardware = result.hardware;
  std::string cycles;
  for (std::size_t i = 0; i < cause_names.items.size(); ++i) {
    const double share =
        static_cast<double>(total.counters.cycles.items[i]) / static_cast<double>(total.cycles());
    cycles += fmt::format("{}{} {}", i > 0 ? ", " : "", cause_names.items[i], percent(share));
  }
  std::string energy;
  for (const Component component : all_components) {
    energy += fmt::format("{}{} {}", energy.empty() ? "" : ", ", component_names[component],
                          percent(total.energy.by_component[component] / total.energy.total()));
    if (const double standby = total.energy.dram_standby;
        component == Component::dram && standby > 0)
      energy += fmt::format(
          " (traffic {}, standby and refresh {})",
          percent((total.energy.by_component[component] - standby) / total.energy.total()),
          percent(standby / total.energy.total()));
  }

  Table table("ll");
  if (with_total)
    table.add(
        {"Total", fmt::format("{} MACs in {} cycles, {} and {}, at {} utilization",
                              grouped(total.macs), grouped(total.cycles()), with_unit(seconds, "s"),
                              with_unit(joules, "J"), percent(utilization_of(result, total)))});
  table.add({"Cycles", cycles});
  table.add({"Energy", energy});
  table.add(
      {"Power", fmt::format("{} on average; {:.3g} TOPS, {:.3g} TOPS/W; energy x delay {:.3g} J s",
                            with_unit(joules / seconds, "W"), operations / seconds / 1e12,
                            operations / joules / 1e12, joules * seconds)});
  table.add(
      {"Area",
       fmt::format(
           "{} mm² at {} nm: array {:.3g}, scratchpads {:.3g}, vector "
           "unit {:.3g}{}; {:.3g} TOPS/mm²",
           telling_digits(hardware.total_mm2()), result.experiment.technology_nm,
           hardware.array_mm2, hardware.sram_mm2, hardware.vector_mm2,
           hardware.transfer_mm2 > 0 ? fmt::format(", transfer {:.3g}", hardware.transfer_mm2) : "",
           operations / seconds / 1e12 / hardware.total_mm2())});
  if (hardware.dsp_slices && hardware.block_rams)
    table.add({"FPGA", fmt::format("{} DSP slices, {} block RAMs", *hardware.dsp_slices,
                                   *hardware.block_rams)});
  add_features(result, table);
  if (const auto& tokens = result.plan.network.tokens) {
    const auto count = static_cast<double>(tokens->count * result.experiment.batch);
    table.add({"Tokens",
               fmt::format("{}{:.4g} tokens/s, {} a token",
                           tokens->prefill ? with_unit(seconds, "s") + " to the first token, " : "",
                           count / seconds, with_unit(joules / count, "J"))});
  }
  if (const auto& inference = result.inference) {
    std::string line =
        fmt::format("{} sample{}", inference->samples, inference->samples > 1 ? "s" : "");
    if (inference->samples > result.batch_samples())
      line += fmt::format("; the figures above are for one batch of {}", result.batch_samples());
    const std::string other =
        inference->other_format.empty() ? "" : ", in " + inference->other_format;
    table.add({"Values", line});
    if (inference->correct) {
      table.add({"Accuracy", fmt::format("{} ({} of {}){}",
                                         percent(static_cast<double>(*inference->correct) /
                                                 static_cast<double>(inference->samples)),
                                         *inference->correct, inference->samples, other)});
    }
    if (inference->rmse) table.add({"RMSE", fmt::format("{:.4g}{}", *inference->rmse, other)});
    if (const auto& pruning = inference->pruning) {
      const std::string change =
          pruning->accuracy_change
              ? fmt::format("the accuracy by {:+.2f} points, and ", 100 * *pruning->accuracy_change)
          : pruning->rmse_change ? fmt::format("the RMSE by {:+.4g}, and ", *pruning->rmse_change)
                                 : "";
      table.add({"Pruning",
                 fmt::format("changed {}the outputs by {:.4g} RMS", change, pruning->output_rms)});
    }
  }
  for (const std::string& note : notes_on(result)) table.add({"Note", note});
  return table.text();
}

std::string slowest_text(const Result& result) {
  std::string text = "The slowest layers\n";
  for (const auto& [index, alike, share, advice] : slowest_layers(result)) {
    const Figures& figures = result.figures[index];
    text += fmt::format("  {}: {} cycles, {}{} of all\n    Bound by {}. What would help: {}.\n",
                        printable(result.layers()[index].name), grouped(figures.cycles()),
                        alike > 1 ? fmt::format("and with {} like it ", alike - 1) : "",
                        percent(share), reason_for(figures.bound), advice);
  }
  return text;
}

std::string table_text(const Result& result, Grouping grouping) {
  const bool by_layer = grouping == Grouping::layer;
  Table table(std::string(by_layer ? "ll" : "lr") + (result.total.error ? "rrrrrrlrr" : "rrrrrrl"));
  table.add({std::string(grouping_names[grouping]), by_layer ? "type" : "layers",
             by_layer ? "MxKxN" : "share", "cycles", "time", "utilization", "DRAM traffic",
             "energy", "bound", "overflows", "RMS error"});
  table.add_rule();
  const auto add = [&](const std::string& name, const std::string& second, const std::string& third,
                       const Figures& figures) {
    table.add({name, second, third, grouped(figures.cycles()),
               with_unit(result.seconds(figures), "s"),
               figures.counters.array.macs > 0 ? percent(utilization_of(result, figures)) : "",
               binary_bytes(figures.dram_bytes()), with_unit(figures.energy.total() / 1e12, "J"),
               std::string(bound_names[figures.bound]), grouped(figures.counters.overflows),
               figures.error ? fmt::format("{:.3g}", figures.error->rms) : ""});
  };
  for (const auto& [name, layers] : roll_up(result.layers(), grouping)) {
    const Layer& first = result.layers()[layers[0]];
    const Figures sum = result.sum_of(layers);
    const double share =
        static_cast<double>(sum.cycles()) / static_cast<double>(result.total.cycles());
    add(name, by_layer ? first.type : grouped(std::ssize(layers)),
        by_layer ? gemm_text(first) : percent(share), sum);
  }
  table.add_rule();
  add(result.plan.network.skipped.empty() ? "total" : "total (partial)",
      by_layer ? "" : grouped(std::ssize(result.layers())),
      by_layer ? grouped(result.total.macs) + " MACs" : percent(1), result.total);
  return table.text();
}

}  // namespace

std::string gemm_text(const Layer& layer) {
  if (layer.macs() == 0) return "";
  const std::string shape =
      fmt::format("{}x{}x{}", layer.shape[Dim::m], layer.shape[Dim::k], layer.shape[Dim::n]);
  return layer.groups > 1 ? fmt::format("{} of {}", layer.groups, shape) : shape;
}

std::string result_text(const Result& result, std::optional<Grouping> rows) {
  const std::string header = header_text(result) + "\n";
  const Grouping grouping = rows ? *rows : grouping_within(result.layers(), most_terminal_rows);
  if (grouping == Grouping::layer)
    return header + table_text(result, grouping) + "\n" + summary_text(result, false);
  std::string text = header + summary_text(result, true) + "\n" + slowest_text(result) + "\n" +
                     table_text(result, grouping);
  if (rows) return text;
  if (grouping != Grouping::type) text += "\n" + table_text(result, Grouping::type);
  return text + "\n--by layer gives a row for each layer, and --by block for each block.\n";
}

}  // namespace systolab
