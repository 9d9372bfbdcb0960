#include "sim/report/explain.h"

#include <fmt/format.h>

#include "models/dataflow/laws.h"
#include "sim/compiler/stream/command_stream.h"
#include "sim/report/advice.h"
#include "sim/report/mapping_facts.h"
#include "sim/report/metrics.h"
#include "sim/report/terminal.h"
#include "sim/report/text.h"

namespace systolab {
namespace {

constexpr PerDim<std::string_view> capitals{{"M", "K", "N"}};

class Explainer {
 public:
  Explainer(const Result& result, std::size_t index)
      : result_(result),
        index_(index),
        layer_(result.layers()[index]),
        figures_(result.figures[index]),
        machine_(result.experiment.machine),
        step_(result.main_steps()[index]) {}

  std::string summary() const {
    const std::string work =
        layer_.macs() > 0
            ? fmt::format("GEMM MxKxN = {}, {} MACs", gemm_text(layer_), grouped(layer_.macs()))
            : fmt::format("{} operations on the vector unit",
                          grouped(figures_.counters.vector.operations));
    const std::string_view why = reason_for(figures_.bound);
    return fmt::format(
        "Layer {} ({}): {}.\nIt takes {} cycles ({}) at {} utilization, and is bound by {}.\n",
        printable(layer_.name), printable(layer_.type), work, grouped(figures_.cycles()),
        with_unit(result_.seconds(figures_), "s"), percent(utilization_of(result_, figures_)), why);
  }

  std::string loop_nest() const {
    if (!step_) return "";
    const MatrixStep& step = *step_;
    const Box& size = step.op.share();
    const MappingFacts facts(step);
    const bool is_winograd = result_.plan.network.lowerings[index_].is_winograd;
    std::string text = fmt::format("\nMapping\n  Under {}, {}.\n", facts.dataflow,
                                   step.mapping.dataflow->description());
    if (const auto gemms =
            std::ranges::count(result_.plan.matrix_steps(), step.layer, &MatrixStep::layer);
        gemms > 1) {
      text += fmt::format("  The layer runs as {} GEMMs, one after another. This is the largest.\n",
                          gemms);
    }
    if (figures_.counters.array.macs != figures_.macs || is_winograd) {
      text += fmt::format(
          "  With {}, the array carries out {} of the MACs.\n",
          is_winograd ? "Winograd's 16 GEMMs on transformed patches" : "the zeros left out of K",
          grouped(figures_.counters.array.macs));
    }
    if (facts.cores) {
      text += fmt::format(
          "  {} of the {} cores share it: M in {}, K in {} and N in {}. Each runs these loops.\n",
          *facts.cores, machine_.cores, facts.split[Dim::m], facts.split[Dim::k],
          facts.split[Dim::n]);
    }
    Table nest("lll");
    std::string indent;
    const auto loop = [&](std::string_view name, Count whole, Count tile, Count tiles,
                          const std::string& note) {
      nest.add({fmt::format("{}for {} in 0..{} step {}", indent, name, whole, tile),
                fmt::format("# {} tile{}", tiles, tiles > 1 ? "s" : ""), note});
      indent += "  ";
    };
    if (size[Loop::group] > 1)
      loop(
          "group", size[Loop::group], facts.tile_groups, facts.group_tiles,
          facts.pack > 1 ? fmt::format("{} at a time along the array's diagonal", facts.pack) : "");
    for (const Dim dim : step.mapping.order) {
      const std::string sides =
          fmt::format("{} ({})", fmt::join(facts.sides[dim], " x "),
                      dim == Dim::m ? "samples x positions" : "channels x kernel");
      loop(dim_names[dim], gemm_shape(size)[dim], facts.tile[dim], facts.tiles[dim],
           facts.sides[dim].size() > 1 ? "of " + sides : "");
    }
    nest.add({indent + "load what has changed; compute"});
    text += nest.text("  ");

    for (const Operand operand : all_operands) {
      const Buffer& buffer = step.buffers[operand];
      const Count times = passes(operand, step.mapping.order, facts.tiles, buffer.slots);
      std::string line = fmt::format("tiles of {}, {}-buffered, ", binary_bytes(buffer.tile_bytes),
                                     buffer.slots == 2 ? "double" : "single");
      if (operand != Operand::output) {
        line += times > 1 ? fmt::format("each loaded {} times, once for each tile of {}", times,
                                        capitals[reuse_dim[operand]])
                          : "each loaded once";
      } else {
        line += times > 1 ? fmt::format("with partial sums that spill to DRAM {} times", times - 1)
                          : "finished before they leave";
        if (step.residence.keeps_output)
          line += step.residence.stores_output ? "; they go to DRAM and stay on chip too"
                                               : "; they stay on chip for the next layer";
      }
      if (operand == Operand::input && step.residence.kept_input)
        line = "already on chip, where the layer before left them";
      text += fmt::format("  The {}s are {}.\n", operand_names[operand], line);
    }
    return text;
  }

  std::string cycles() const {
    Table table("rl");
    if (layer_.macs() > 0) add_fold_arithmetic(table);
    const Counters& counters = figures_.counters;
    if (counters.vector.operations > 0) {
      table.add({grouped(counters.cycles[Cause::vector]),
                 fmt::format("vector: {} operations / {} lanes, less any that overlap the array's",
                             grouped(counters.vector.operations),
                             machine_.cores * machine_.vector_lanes)});
    }
    table.add({grouped(counters.cycles[Cause::load_wait]),
               "load wait: nothing computes, and a Load is under way"});
    table.add(
        {grouped(counters.cycles[Cause::store_wait]), "store wait: only a Store is under way"});
    if (counters.idle_cycles > 0)
      table.add({grouped(counters.idle_cycles), "  of those, waiting for the other cores"});
    if (const Count messages = 2 * (result_.experiment.chips - 1); counters.link_bytes > 0) {
      table.add({"", fmt::format("  {} messages, each {} cycles of latency + {} B / {:g} B a cycle",
                                 messages, machine_.link.latency_cycles,
                                 grouped(counters.link_bytes / messages),
                                 machine_.link.bytes_per_cycle)});
    }
    table.add({grouped(figures_.cycles()), "in all"});
    return "\nCycles\n" + (layer_.macs() > 0 ? fold_law() : "") + table.text("  ");
  }

  std::string memory() const {
    const Counters& counters = figures_.counters;
    Table table("lrrr");
    table.add({"DRAM", "read", "written", "MACs a byte"});
    for (std::size_t i = 0; i < traffic_names.items.size(); ++i) {
      const Count read = counters.dram_reads.items[i];
      const Count written = counters.dram_writes.items[i];
      if (read + written == 0) continue;
      table.add({std::string(traffic_names.items[i]), grouped(read) + " B", grouped(written) + " B",
                 fmt::format("{:.1f}", static_cast<double>(layer_.macs()) /
                                           static_cast<double>(read + written))});
    }
    std::string text =
        "\nMemory\n" +
        (figures_.dram_bytes() > 0 ? table.text("  ") : "  Nothing goes to or from DRAM.\n");
    const auto bytes = static_cast<double>(figures_.dram_bytes());
    if (const double peak = machine_.memory_bytes_per_cycle();
        !std::isinf(peak) && bytes > 0 && figures_.cycles() > 0) {
      text += fmt::format(
          "  At the peak of {} these bytes take {} cycles; the layer averages {}.\n",
          with_unit(peak * machine_.clock_mhz * 1e6, "B/s"), grouped(std::llround(bytes / peak)),
          with_unit(bytes / result_.seconds(figures_), "B/s"));
    }
    if (counters.metadata_bytes > 0)
      text += fmt::format("  {} B of them say where the zeros are.\n",
                          grouped(counters.metadata_bytes));
    if (const Count bursts = counters.dram.read_bursts + counters.dram.write_bursts; bursts > 0) {
      text += fmt::format(
          "  {} of its {} bursts hit an open row.\n",
          percent(static_cast<double>(counters.dram.row_hits) / static_cast<double>(bursts)),
          grouped(bursts));
      const Count burst = machine_.dram.device.burst_bytes;
      const double used = std::min(bytes / static_cast<double>(bursts), static_cast<double>(burst));
      text += fmt::format(
          "  On average it uses {:.3g} B of each burst of {} B, so {} of each is wasted.\n", used,
          burst, percent(1 - used / static_cast<double>(burst)));
    }
    for (const MemoryId memory : machine_.scratchpads.ids()) {
      const auto& [name, size] = machine_.scratchpads[memory];
      text += fmt::format("  It takes {} of the {} scratchpad{}.\n",
                          binary_bytes(figures_.occupancy[memory]), name,
                          size ? "'s " + bytes_text(*size) : "");
    }
    return text;
  }

  std::string energy() const {
    Table table("llrlrlr");
    result_.energy_model(index_).for_each_term(figures_.counters, [&](const EnergyTerm& term) {
      if (term.count == 0) return;
      table.add({std::string(component_names[term.component]),
                 term.operand ? fmt::format("{}: {}", operand_names[*term.operand], term.action)
                              : std::string(term.action),
                 grouped(term.count), "x", fmt::format("{:.5g} pJ", term.unit_pj), "=",
                 fmt::format("{:.1f} pJ", term.pj())});
    });
    table.add({"total", "", "", "", "", "", fmt::format("{:.1f} pJ", figures_.energy.total())});
    return fmt::format("\nEnergy: {}\n{}", with_unit(figures_.energy.total() / 1e12, "J"),
                       table.text("  "));
  }

  std::string gains(const std::vector<WhatIf>& what_ifs) const {
    Table table("lrl");
    const WhatIf* best = nullptr;
    for (const WhatIf& what_if : what_ifs) {
      if (what_if.cycles.empty()) {
        table.add({what_if.change, "", "does not apply: " + what_if.why_not});
        continue;
      }
      const Count cycles = what_if.cycles[index_];
      if (cycles < (best != nullptr ? best->cycles[index_] : figures_.cycles() * 99 / 100))
        best = &what_if;
      table.add(
          {what_if.change, grouped(cycles) + " cycles",
           fmt::format("{:.2f}x as fast", static_cast<double>(figures_.cycles()) /
                                              static_cast<double>(std::max<Count>(1, cycles)))});
    }
    return "\nWith more hardware, each simulated with new mappings\n" + table.text("  ") +
           (best != nullptr ? fmt::format("  Of these, {} would help most.\n", best->change)
                            : "  None of these would help.\n") +
           refresh_caveat();
  }

 private:
  FoldLaws laws() const {
    return {(step_ != nullptr ? step_ : result_.plan.matrix_steps()[0])->mapping.dataflow,
            machine_.array};
  }

  std::string refresh_caveat() const {
    const DramConfig& dram = machine_.dram;
    if (dram.kind != DramKind::banked) return "";
    const Count cycles = std::llround(static_cast<double>(dram.device.tRFC) *
                                      dram.cycles_per_clock(machine_.clock_mhz));
    if (figures_.cycles() > 10 * cycles) return "";
    return fmt::format(
        "  But any change can move a DRAM refresh of {} cycles into a layer or out of it.\n",
        cycles);
  }

  std::string fold_law() const {
    const FoldLaws own = laws();
    const FoldShape& fold = own.fold;
    const std::string law = fmt::format(
        "  A fold that streams T words takes preload {} + stream T + fill {} + drain {} cycles.\n",
        fold.preload, fold.fill, fold.drain);
    if (!machine_.array.overlap_folds)
      return law + "  Each fold waits until the one before has ended.\n";
    return law + fmt::format("  Folds overlap, so each adds only {}, and the rest is paid once.\n",
                             own.model.interval_formula(machine_.array));
  }

  // Walks the layer's Computes, so that the sum is that of the very folds that ran.
  void add_fold_arithmetic(Table& table) const {
    const FoldLaws largest = laws();
    const FoldShape& fold = largest.fold;
    std::map<Count, Count, std::greater<>> folds_by_time;
    // One fold has no neighbour to hide its overhead: the last if folds preload, and else the
    // first.
    std::optional<Count> exposed_time;
    CommandStream stream(result_.plan);
    while (const Command* command = stream.next()) {
      const auto* compute = std::get_if<Compute>(&command->action);
      if (compute == nullptr || command->layer != static_cast<int>(index_)) continue;
      const FoldLaws own(compute->mode.dataflow, machine_.array);
      compute->for_each_shape([&](const GemmShape& shape, Count gemms, Count /*packed*/) {
        folds_by_time[own.words(shape)] += gemms * own.folds(shape);
        if (!exposed_time || own.fold.preload > 0) exposed_time = own.words(shape);
      });
    }
    Count sum = 0;
    const auto add = [&](Count cycles, const std::string& what) {
      sum += cycles;
      if (cycles != 0)
        table.add({grouped(std::abs(cycles)).insert(0, cycles < 0 ? "-" : ""), "  " + what});
    };
    const Count time = exposed_time.value_or(1);
    for (const auto& [words, folds] : folds_by_time)
      add(folds * largest.gap(words), fmt::format("{} folds of T = {}, x {} cycles", grouped(folds),
                                                  words, largest.gap(words)));
    add(largest.length(time) - largest.gap(time),
        fmt::format("the rest of one fold: {} + {} + {} + {} - {}", fold.preload, time, fold.fill,
                    fold.drain, largest.gap(time)));
    const Count measured = figures_.counters.cycles[Cause::array];
    add(measured - sum,
        machine_.cores > 1 ? "from the first core, whose folds those are, to the mean of all"
        : measured > sum   ? "overlap lost when a fold had to wait for its operands or a free slot"
                           : "hidden behind the folds of the layer before");
    table.add({grouped(measured), "array"});
  }

  const Result& result_;
  std::size_t index_;
  const Layer& layer_;
  const Figures& figures_;
  const Machine& machine_;
  const MatrixStep* step_;  // its largest GEMM, if the mapper chose any
};

}  // namespace

std::string explain_layer(const Result& result, std::size_t layer,
                          const std::vector<WhatIf>& what_ifs) {
  const Explainer explainer(result, layer);
  return explainer.summary() + explainer.loop_nest() + explainer.cycles() + explainer.memory() +
         explainer.energy() + explainer.gains(what_ifs);
}

}  // namespace systolab
