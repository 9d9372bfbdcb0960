#include "sim/scalesim/reports.h"

#include <fmt/format.h>

#include <deque>

#include "sim/input/files.h"
#include "sim/report/text.h"

namespace systolab::scalesim {
namespace {

namespace fs = std::filesystem;

constexpr PerOperand<std::string_view> file_names{{"IFMAP", "FILTER", "OFMAP"}};

double ratio(Count above, Count below) {
  return static_cast<double>(above) / static_cast<double>(std::max<Count>(1, below));
}

// SCALE-Sim's "cycles" are the index of the last one, and its utilizations divide as they do here.
std::string compute_row(const LayerRun& run) {
  const Demand& demand = run.demand;
  const FoldLaws laws = demand.laws();
  const GemmShape& shape = demand.shape();
  const double mapped =
      100 * ratio(shape[demand.flow().rows] * shape[demand.flow().cols], laws.folds(shape));
  const auto pes = static_cast<double>(demand.array().pes());
  const Count fold =
      demand.fold_length() + (demand.flow().outputs_stay() ? 0 : demand.array().cols - 1);
  return fmt::format("{}, {}, {}, {:#}, {:#}, {:#},", run.whole_cycles - 1, run.cycles - 1,
                     run.cycles - demand.cycles(),
                     100 * ratio(demand.dense_macs(), run.cycles - 1) / pes, mapped / pes,
                     mapped * ratio(shape[demand.flow().time], fold) / pes);
}

std::string bandwidth_row(const LayerRun& run) {
  std::vector<double> rates;
  rates.reserve(2 * all_operands.size());
  for (const Accesses& sram : run.sram.items) rates.push_back(ratio(sram.words, run.cycles - 1));
  for (const Accesses& dram : run.dram.items)
    rates.push_back(ratio(dram.words, dram.stop - dram.start + 1));
  return fmt::format("{:#},", fmt::join(rates, ", "));
}

std::string access_row(const LayerRun& run) {
  std::string row;
  for (const auto* memory : {&run.sram, &run.dram}) {
    for (const auto& [start, stop, words] : memory->items)
      row += fmt::format("{}{}.0, {}.0, {},", row.empty() ? "" : " ", start, stop, words);
  }
  return row;
}

// Is told the bytes of each write.
using Progress = std::function<void(std::size_t)>;

// Lines of a cycle and its addresses.
class TraceFile {
 public:
  TraceFile(const fs::path& file, std::string_view suffix, const Progress& progress)
      : file_(file), suffix_(suffix), progress_(progress) {}

  void add(Count cycle, const std::vector<Count>& addresses) {
    append(cycle);
    for (const Count address : addresses) {
      text_.push_back(',');
      append(address);
    }
    text_.push_back('\n');
    if (text_.size() > std::size_t{1} << 18) flush();
  }

  void commit() {
    flush();
    file_.commit();
  }

 private:
  void append(Count number) {
    const fmt::format_int digits(number);
    text_.append(digits.data(), digits.data() + digits.size());
    text_.append(suffix_);
  }

  void flush() {
    file_.stream().write(text_.data(), static_cast<std::streamsize>(text_.size()));
    progress_(text_.size());
    text_.clear();
  }

  OutputFile file_;
  std::string_view suffix_;
  const Progress& progress_;
  fmt::memory_buffer text_;
};

void write_sram_traces(const Demand& demand, const fs::path& folder, const Progress& progress) {
  std::vector<Count> row;
  for (const Operand operand : all_operands) {
    TraceFile file(folder / fmt::format("{}_SRAM_TRACE.csv", file_names[operand]), "", progress);
    for (Count cycle = 0; cycle < demand.cycles(); ++cycle) {
      demand.addresses(operand, cycle, row);
      file.add(Demand::label(operand, cycle), row);
    }
    file.commit();
  }
}

// A line holds as many words as the DRAM moves in a cycle, or under CALC as the layer needs.
void write_dram_traces(const LayerRun& run, const Config& config, const fs::path& folder,
                       const Progress& progress) {
  std::deque<TraceFile> files;
  for (const Operand operand : all_operands)
    files.emplace_back(folder / fmt::format("{}_DRAM_TRACE.csv", file_names[operand]), ".0",
                       progress);
  std::vector<Count> row;
  // Stalls are reported on SCALE-Sim's demand, where a transfer may have less time than it took.
  PerOperand<std::optional<Count>> last_cycle;
  run.replay([&](const LayerRun::Transfer& transfer) {
    const Count width = config.bandwidth > 0
                            ? config.bandwidth
                            : ceil_div(run.dram[transfer.operand].words, run.cycles);
    const Strided& elements = transfer.elements;
    const Count lines = ceil_div(elements.elements(), width);
    Count line = 0;
    const auto end_line = [&] {
      row.resize(width, -1);
      Count cycle = transfer.start + line++ * (transfer.end - transfer.start) / lines;
      std::optional<Count>& last = last_cycle[transfer.operand];
      if (last && config.bandwidth > 0) cycle = std::max(cycle, *last + 1);
      last = cycle;
      files[static_cast<std::size_t>(transfer.operand)].add(cycle, row);
      row.clear();
    };
    for_each_offset({elements.dims.data(), elements.dims.size()},
                    config.offsets[transfer.operand] + elements.first, [&](Count address) {
                      row.push_back(address);
                      if (std::ssize(row) == width) end_line();
                    });
    if (!row.empty()) end_line();
  });
  for (TraceFile& file : files) file.commit();
}

}  // namespace

void write_reports(const Layers& layers, const fs::path& folder) {
  std::deque<OutputFile> files;
  const auto write = [&](const char* name, const std::string& columns,
                         std::string (*row)(const LayerRun&)) {
    std::string text = "LayerID," + columns + "\n";
    for (std::size_t id = 0; id < layers.size(); ++id)
      text += fmt::format("{}, {}\n", id, row(*layers[id]));
    files.emplace_back(folder / name).stream() << text;
  };
  std::string bandwidths;
  std::string accesses;
  for (const char* memory : {"SRAM", "DRAM"}) {
    for (const Operand operand : all_operands) {
      bandwidths += fmt::format(" Avg {} {} BW,", file_names[operand], memory);
      accesses += fmt::format(" {0} {1} Start Cycle, {0} {1} Stop Cycle, {0} {1} {2},", memory,
                              operand == Operand::weight ? "Filter" : file_names[operand],
                              operand == Operand::output ? "Writes" : "Reads");
    }
  }
  write("COMPUTE_REPORT.csv",
        " Total Cycles (incl. prefetch), Total Cycles, Stall Cycles, Overall Util %, Mapping "
        "Efficiency %, Compute Util %,",
        compute_row);
  write("BANDWIDTH_REPORT.csv", bandwidths, bandwidth_row);
  write("DETAILED_ACCESS_REPORT.csv", accesses, access_row);
  commit_together({&files[0], &files[1], &files[2]});
}

void write_traces(const Layers& layers, const Config& config, const fs::path& folder,
                  const std::function<void(const std::string&)>& say) {
  double bytes = 0;  // an idle lane takes 3, and an address some 6 more
  for (const LayerRun* run : layers) {
    for (const Operand operand : all_operands) {
      bytes += 3 * static_cast<double>(run->demand.cycles()) *
                   static_cast<double>(run->demand.lanes(operand) + 2) +
               6 * static_cast<double>(run->sram[operand].words) +
               11 * static_cast<double>(run->dram[operand].words);
    }
  }
  const auto room = static_cast<double>(fs::space(folder).available);
  if (bytes > room) {
    throw InputError(
        "the reports are written, but the traces would take about {}, and the disk has {}; add `-s "
        "N`",
        with_unit(bytes, "B"), with_unit(room, "B"));
  }
  say(fmt::format("writing about {} of traces; `-s N` leaves them out", with_unit(bytes, "B")));
  const double step = std::max(bytes / 10, 1e8);
  double written = 0;
  const Progress progress = [&](std::size_t more) {
    const double before = std::exchange(written, written + static_cast<double>(more));
    if (std::floor(written / step) > std::floor(before / step))
      say(fmt::format("{} of about {} written", with_unit(written, "B"), with_unit(bytes, "B")));
  };
  for (std::size_t id = 0; id < layers.size(); ++id) {
    const fs::path own = folder / fmt::format("layer{}", id);
    make_folder(own);
    write_sram_traces(layers[id]->demand, own, progress);
    write_dram_traces(*layers[id], config, own, progress);
  }
}

}  // namespace systolab::scalesim
