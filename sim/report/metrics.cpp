#include "sim/report/metrics.h"

namespace systolab {
namespace {

using R = const Result&;
using F = const Figures&;

constexpr bool more_is_better = true;

template <class A, class B>
Value ratio(A a, B b) {
  return b == 0 ? Value{} : Value{static_cast<double>(a) / static_cast<double>(b)};
}

Value or_zero(const Value& value) { return as_number(value).value_or(0); }

template <class T>
Value if_any(const std::optional<T>& value) {
  return value ? Value{*value} : Value{};
}

double tera_operations(R r, F f) {
  return 2 * static_cast<double>(f.counters.array.macs) / 1e12 / r.seconds(f);
}
double peak_gb_s(R r) {
  return r.experiment.machine.memory_bytes_per_cycle() * r.experiment.machine.clock_mhz / 1000;
}

// For what only the total has.
template <class Get>
auto of_total(Get get) {
  return [get](R r, F f) { return &f == &r.total ? Value{get(r)} : Value{}; };
}

Value per_token(R r, const std::function<Value(double)>& get) {
  const auto& tokens = r.plan.network.tokens;
  return tokens ? get(static_cast<double>(tokens->count * r.experiment.batch)) : Value{};
}

// A table reads better with a row to a line than as the formatter would set it.
// clang-format off
void add_time(std::vector<Metric>& all) {
  all.insert(all.end(), {
    {"cycles", "cycles", "Accelerator cycles. Each belongs to one layer, so the layers' add up to the total.",
     [](R, F f) { return f.cycles(); }},
    {"seconds", "s", "Latency: cycles over the clock rate.",
     [](R r, F f) { return r.seconds(f); }},
    {"macs", "MACs", "Multiply-accumulates that the layer's definition needs: groups x M x K x N.",
     [](R, F f) { return f.macs; }},
    {"executed_macs", "MACs", "Those that the array carries out: less what sparsity or Winograd saves.",
     [](R, F f) { return f.counters.array.macs; }},
    {"utilization", "0 to 1", "executed_macs over cycles x PEs.",
     [](R r, F f) { return utilization_of(r, f); }, more_is_better},
    {"mapping_efficiency", "0 to 1", "The share of the PEs that hold a stationary value, averaged over the folds.",
     [](R r, F f) { return or_zero(ratio(f.counters.array.occupied_pes, f.counters.array.folds * r.experiment.machine.array.pes())); }, more_is_better},
    {"bound", "", "What would help most if it were twice as good: the array (`compute`, or `preload` if it mostly waits for its stationary operand to enter), the `vector` unit, the DRAM's `bandwidth` or `latency`, or the `link`.",
     [](R, F f) { return std::string(bound_names[f.bound]); }},
  });
  constexpr PerCause<std::string_view> causes{{
    "Cycles in which the array holds a fold, filling and draining included.",
    "Other cycles in which the vector unit works.",
    "Other cycles in which a Load is under way.",
    "The rest, in which only a Store is under way, or a core waits for the others'."}};
  for (const Cause cause : {Cause::array, Cause::vector, Cause::load_wait, Cause::store_wait}) {
    all.push_back({fmt::format("cycles_by.{}", cause_names[cause]), "cycles", std::string(causes[cause]),
                   [=](R, F f) { return f.counters.cycles[cause]; }});
  }
}

void add_activity(std::vector<Metric>& all) {
  all.insert(all.end(), {
    {"tiles", "Computes", "Compute commands: one for each tile.", [](R, F f) { return f.counters.tiles; }},
    {"folds", "folds", "Fillings of the array.", [](R, F f) { return f.counters.array.folds; }},
    {"gated_macs", "MACs", "MACs with a zero operand, which cost nothing under `array.zero_gating`.", [](R, F f) { return f.counters.array.gated_macs; }, more_is_better},
    {"vector_operations", "operations", "Operations of the vector unit's lanes.", [](R, F f) { return f.counters.vector.operations; }},
    {"sram.input_reads", "elements", "Inputs fed to the array's edge, padding included.", [](R, F f) { return f.counters.array.edge[Operand::input]; }},
    {"sram.weight_reads", "elements", "Weights fed to the array's edge, the zeros between packed groups included.", [](R, F f) { return f.counters.array.edge[Operand::weight]; }},
    {"sram.output_writes", "elements", "Sums that leave the array.", [](R, F f) { return f.counters.array.edge[Operand::output]; }},
    {"sram.output_reads", "elements", "Partial sums read back to be added to.", [](R, F f) { return f.counters.array.output_reads; }},
    {"sram.dma_read_bytes", "B", "Read from the scratchpads by the DMA.", [](R, F f) { return f.counters.dma_reads.sum(); }},
    {"sram.dma_write_bytes", "B", "Written to the scratchpads by the DMA.", [](R, F f) { return f.counters.dma_writes.sum(); }},
    {"registers.pe_writes", "writes", "Values written to registers in PEs, shadow registers included.", [](R, F f) { return f.counters.array.pe_writes.sum(); }},
    {"registers.skew_writes", "writes", "Values written to the skew registers at the edges.", [](R, F f) { return f.counters.array.skew_writes.sum(); }},
    {"registers.hops", "hops", "Moves of a value from a PE to its neighbour.", [](R, F f) { return f.counters.array.hops.sum(); }},
  });
  for (const Operand operand : all_operands) {
    all.push_back({fmt::format("occupancy_bytes.{}", operand_names[operand]), "B",
                   fmt::format("The most of the {} scratchpad that is in use at once.", operand_names[operand]),
                   [=](R r, F f) { return f.occupancy[r.experiment.machine.scratchpads.holder[operand]]; }});
  }
}

void add_dram(std::vector<Metric>& all) {
  all.insert(all.end(), {
    {"dram.read_bytes", "B", "Bytes of tiles read from DRAM. The unused part of a burst costs time and energy, but is not counted here.", [](R, F f) { return f.counters.dram_reads.sum(); }},
    {"dram.write_bytes", "B", "Bytes of tiles written to DRAM.", [](R, F f) { return f.counters.dram_writes.sum(); }},
    {"dram.metadata_bytes", "B", "Of those read and written: indices, bitmaps and run lengths.",
     [](R, F f) { return f.counters.metadata_bytes; }},
    {"dram.footprint_bytes", "B", "The most of the DRAM that is in use at once, before any compression.",
     of_total([](R r) { return r.plan.dram_bytes; })},
    {"dram.bursts", "bursts", "Read and write commands of a DRAM device.", [](R, F f) { return f.counters.dram.read_bursts + f.counters.dram.write_bursts; }},
    {"dram.row_hits", "bursts", "Bursts that were not the first since their row was opened.", [](R, F f) { return f.counters.dram.row_hits; }, more_is_better},
    {"dram.activates", "commands", "Rows opened.", [](R, F f) { return f.counters.dram.activates; }},
    {"dram.row_hit_rate", "0 to 1", "row_hits over bursts.", [](R, F f) { return ratio(f.counters.dram.row_hits, f.counters.dram.read_bursts + f.counters.dram.write_bursts); }, more_is_better},
    {"dram.achieved_gb_s", "GB/s", "Bytes read and written over seconds. A layer's can pass the peak if it loads during the layer before.", [](R r, F f) { return ratio(f.dram_bytes(), r.seconds(f) * 1e9); }, more_is_better},
    {"dram.standby_pj", "pJ", "The part of energy_pj.dram that is a device's standby and refresh, which it takes whether or not it is used.", [](R, F f) { return f.energy.dram_standby; }},
    {"dram.peak_gb_s", "GB/s", "What the DRAM's bus can carry, or the interconnect if that is less.", [](R r, F) { return std::isinf(peak_gb_s(r)) ? Value{} : Value{peak_gb_s(r)}; }, more_is_better},
  });
  constexpr PerTraffic<std::string_view> carried{{"inputs, halos and reloads included", "weights, reloads included", "finished outputs", "partial sums, out and back", "an explicit im2col matrix, out and back"}};
  for (const Traffic traffic : {Traffic::input, Traffic::weight, Traffic::output, Traffic::partial_sums, Traffic::im2col}) {
    all.push_back({fmt::format("dram.bytes_by.{}", traffic_names[traffic]), "B", fmt::format("DRAM traffic for {}.", carried[traffic]),
                   [=](R, F f) { return f.counters.dram_reads[traffic] + f.counters.dram_writes[traffic]; }});
  }
  all.insert(all.end(), {
    {"reuse.all", "MACs/B", "MACs for each byte of DRAM traffic: the roofline's intensity.", [](R, F f) { return ratio(f.counters.array.macs, f.dram_bytes()); }, more_is_better},
    {"reuse.input", "MACs/B", "MACs for each byte of inputs read from DRAM.", [](R, F f) { return ratio(f.counters.array.macs, f.counters.dram_reads[Traffic::input]); }, more_is_better},
    {"reuse.weight", "MACs/B", "MACs for each byte of weights read from DRAM.", [](R, F f) { return ratio(f.counters.array.macs, f.counters.dram_reads[Traffic::weight]); }, more_is_better},
    {"reuse.output", "MACs/B", "MACs for each byte of outputs and partial sums written to DRAM.", [](R, F f) { return ratio(f.counters.array.macs, f.counters.dram_writes[Traffic::output] + f.counters.dram_writes[Traffic::partial_sums]); }, more_is_better},
  });
}

void add_energy(std::vector<Metric>& all) {
  all.push_back({"energy_pj.total", "pJ", "The sum of the six components.", [](R, F f) { return f.energy.total(); }});
  constexpr EnumArray<Component, std::string_view, 6> components{{
    "The PEs' multipliers, adders and selectors.", "PE and skew registers, hops between PEs, and idle PEs.",
    "Scratchpad reads and writes.", "The vector unit's operations.", "DRAM commands, I/O, standby and refresh; and any codecs, interconnect and link.",
    "Leakage of the logic and the scratchpads over the cycles."}};
  for (const Component component : all_components) {
    all.push_back({fmt::format("energy_pj.{}", component_names[component]), "pJ", std::string(components[component]),
                   [=](R, F f) { return f.energy.by_component[component]; }});
  }
  for (const Operand operand : all_operands) {
    all.push_back({fmt::format("energy_by_operand_pj.{}", operand_names[operand]), "pJ",
                   fmt::format("Moving and holding {}s, in registers, scratchpads and DRAM.", operand_names[operand]),
                   [=](R, F f) { return f.energy.by_operand[operand]; }});
  }
  all.insert(all.end(), {
    {"energy_by_operand_pj.other", "pJ", "Arithmetic, idle PEs, standby and leakage.", [](R, F f) { return f.energy.total() - f.energy.by_operand.sum(); }},
    {"power_w", "W", "Average power, the DRAM's included: energy over seconds.", [](R r, F f) { return ratio(f.energy.total() / 1e12, r.seconds(f)); }},
    {"edp_js", "J s", "Energy-delay product: energy times seconds.", [](R r, F f) { return f.energy.total() / 1e12 * r.seconds(f); }},
    {"tops", "TOPS", "10^12 operations a second, where an executed MAC is two.", [](R r, F f) { return f.cycles() > 0 ? tera_operations(r, f) : 0; }, more_is_better},
    {"tops_per_w", "TOPS/W", "tops over power_w.", [](R, F f) { return ratio(2 * f.counters.array.macs, f.energy.total()); }, more_is_better},
    {"tops_per_mm2", "TOPS/mm²", "tops over the machine's area.", [](R r, F f) { return ratio(f.cycles() > 0 ? tera_operations(r, f) : 0, r.hardware.total_mm2()); }, more_is_better},
  });
}

void add_values(std::vector<Metric>& all) {
  all.insert(all.end(), {
    {"overflows", "values", "In fixed point with --inputs: values that saturated or wrapped around, over all samples.", [](R, F f) { return f.error ? Value{f.counters.overflows} : Value{}; }},
    {"error.rms", "", "In fixed point with --inputs: the root-mean-square difference of the outputs from fp32's. The total's is the last layer's.", [](R, F f) { return f.error ? Value{f.error->rms} : Value{}; }},
    {"error.max", "", "The largest such difference.", [](R, F f) { return f.error ? Value{f.error->largest} : Value{}; }},
    {"accuracy", "0 to 1", "With integer --labels: the share of samples whose largest output is their label.", of_total([](R r) { return r.inference && r.inference->correct ? ratio(*r.inference->correct, r.inference->samples) : Value{}; }), more_is_better},
    {"rmse", "", "With float --labels: the root-mean-square error of the outputs.", of_total([](R r) { return r.inference ? if_any(r.inference->rmse) : Value{}; })},
    {"time_to_first_token_s", "s", "For a language model's prefill: its latency.", of_total([](R r) { return r.plan.network.tokens && r.plan.network.tokens->prefill ? Value{r.seconds(r.total)} : Value{}; })},
    {"tokens_per_s", "1/s", "For a language model: the tokens of the whole batch over seconds.", of_total([](R r) { return per_token(r, [&](double tokens) { return tokens / r.seconds(r.total); }); }), more_is_better},
    {"joules_per_token", "J", "For a language model: energy over those tokens.", of_total([](R r) { return per_token(r, [&](double tokens) { return r.total.energy.total() / 1e12 / tokens; }); })},
  });
}

template <class Get>
auto of_pruning(Get get) {
  return of_total([get](R r) { return r.inference && r.inference->pruning ? Value{get(*r.inference->pruning)} : Value{}; });
}

template <class Get>
auto of_training(Get get) {
  return of_total([get](R r) { return r.experiment.mode == Mode::training ? Value{get(r)} : Value{}; });
}

void add_features(std::vector<Metric>& all) {
  using P = const Inference::Pruning&;
  all.insert(all.end(), {
    {"pruning.accuracy_change", "0 to 1", "With `sparsity.prune`: the accuracy less that of the weights as they were given.",
     of_pruning([](P p) { return if_any(p.accuracy_change); }), more_is_better},
    {"pruning.rmse_change", "", "Likewise the RMSE.",
     of_pruning([](P p) { return if_any(p.rmse_change); })},
    {"pruning.output_rms", "", "The root-mean-square change of the outputs.",
     of_pruning([](P p) { return p.output_rms; })},
    {"core_idle_cycles", "cycles", "With several cores: those of store_wait in which a core has nothing under way, on average.",
     [](R r, F f) { return r.plan.cores > 1 ? Value{f.counters.idle_cycles} : Value{}; }},
    {"link_bytes", "B", "With several chips: what each sends to the next.",
     [](R r, F f) { return r.experiment.chips > 1 ? Value{f.counters.link_bytes} : Value{}; }},
    {"saved_activation_bytes", "B", "In training: the tensors of the forward pass that the backward pass reads.",
     of_training([](R r) { return r.saved_activation_bytes(); })},
    {"samples_per_s", "1/s", "The samples of all chips over seconds: `batch`, times any that the workload's own shapes hold.",
     of_total([](R r) { return r.samples_per_second(); }), more_is_better},
    {"loss", "", "In training with --inputs: the mean loss of the last epoch.",
     of_training([](R r) { return r.inference ? Value{r.inference->losses.back()} : Value{}; })},
  });
}

std::vector<Metric> make_machine_metrics() {
  std::vector<Metric> all{
    {"pes", "PEs", "Cores x rows x columns.", [](R r, F) { return r.experiment.machine.pes(); }},
    {"peak_tops", "TOPS", "With every PE busy.", [](R r, F) { return 2 * static_cast<double>(r.experiment.machine.pes()) * r.experiment.machine.clock_mhz / 1e6; }, more_is_better},
    {"area_mm2.total", "mm²", "The sum of the four parts. The controller, the DMA's core and the DRAM's interface are left out.", [](R r, F) { return r.hardware.total_mm2(); }},
    {"area_mm2.array", "mm²", "The PEs and the skew registers.", [](R r, F) { return r.hardware.array_mm2; }},
    {"area_mm2.sram", "mm²", "The scratchpads.", [](R r, F) { return r.hardware.sram_mm2; }},
    {"area_mm2.vector", "mm²", "The vector unit.", [](R r, F) { return r.hardware.vector_mm2; }},
    {"area_mm2.transfer", "mm²", "The interconnect, the codecs, and what skips blocks.",
     [](R r, F) { return r.hardware.transfer_mm2; }},
    {"leakage_mw", "mW", "Of the logic and the scratchpads.", [](R r, F) { return r.hardware.leakage_mw; }},
    {"dsp_slices", "slices", "On an FPGA: for the multipliers of the PEs and the vector lanes.", [](R r, F) { return if_any(r.hardware.dsp_slices); }},
    {"block_rams", "blocks", "On an FPGA: for the scratchpads' size and width.", [](R r, F) { return if_any(r.hardware.block_rams); }},
  };
  for (const Operand operand : all_operands) {
    const auto add = [&](std::string_view name, std::string_view unit, std::string_view definition, auto get) {
      all.push_back({fmt::format("sram.{}.{}", operand_names[operand], name), unit,
                     fmt::format("The {} scratchpad's {}.", operand_names[operand], definition),
                     [=](R r, F) { return Value{get(r.hardware.scratchpads[r.experiment.machine.scratchpads.holder[operand]])}; }});
    };
    using S = const Hardware::Scratchpad&;
    add("bytes", "B", "size; if unbounded, its peak occupancy", [](S s) { return s.bytes; });
    add("word_bytes", "B", "word: its edge's lanes x an element's bytes", [](S s) { return s.word_bytes == std::floor(s.word_bytes) ? Value{static_cast<Count>(s.word_bytes)} : Value{s.word_bytes}; });
    add("read_pj", "pJ", "energy to read a word", [](S s) { return s.cost.read_pj; });
    add("write_pj", "pJ", "energy to write a word", [](S s) { return s.cost.write_pj; });
    add("leakage_mw", "mW", "leakage", [](S s) { return s.cost.leakage_mw; });
    add("area_mm2", "mm²", "area", [](S s) { return s.cost.area_mm2; });
  }
  return all;
}
// clang-format on

}  // namespace

const std::vector<Metric>& run_metrics() {
  static const std::vector<Metric> all = [] {
    std::vector<Metric> metrics;
    for (const auto add : {add_time, add_activity, add_dram, add_energy, add_values, add_features})
      add(metrics);
    return metrics;
  }();
  return all;
}

const std::vector<Metric>& machine_metrics() {
  static const std::vector<Metric> all = make_machine_metrics();
  return all;
}

std::optional<double> as_number(const Value& value) {
  if (const auto* count = std::get_if<Count>(&value)) return static_cast<double>(*count);
  if (const auto* number = std::get_if<double>(&value)) return *number;
  return std::nullopt;
}

Value own_value(const Metric& metric, const Result& result, const Figures& figures) {
  const bool is_foreign =
      result.inference && !result.inference->other_format.empty() &&
      (metric.name == "accuracy" || metric.name == "rmse" || metric.name.starts_with("pruning."));
  return is_foreign ? Value{} : metric.value(result, figures);
}

double utilization_of(const Result& result, const Figures& figures) {
  return as_number(
             ratio(figures.counters.array.macs, figures.cycles() * result.experiment.machine.pes()))
      .value_or(0);
}

}  // namespace systolab
