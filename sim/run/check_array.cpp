#include "sim/run/check_array.h"

#include <fmt/format.h>
#include <random>

#include "models/dataflow/model_faults.h"
#include "sim/experiment/settings.h"
#include "sim/input/yaml.h"
#include "sim/run/run.h"

namespace systolab {
namespace {

// The cases grow, so that the first one that fails points to one law.
enum class Extent : std::uint8_t { one_fold, one_tile, several_tiles };
constexpr EnumArray<Extent, std::string_view, 3> suspects{
    {"it is one fold, so look at the phases of fold() and the cycle of finish()",
     "single folds agree, so look at interval() and can_start()",
     "single tiles agree, so look at the cycles of release(), and at folds of unequal length"}};

std::string first_difference(const Counters& laws, const Counters& clocked, Extent extent) {
  std::string found;
  const auto compare = [&](std::string_view name, Count by_laws, Count by_clock) {
    if (found.empty() && by_laws != by_clock)
      found = fmt::format("{} is {} by the laws, and {} by clocking", name, by_laws, by_clock);
  };
  compare("the number of cycles", laws.cycles.sum(), clocked.cycles.sum());
  compare("the number of cycles in the array", laws.cycles[Cause::array],
          clocked.cycles[Cause::array]);
  if (!found.empty()) return fmt::format("{}; {}", found, suspects[extent]);

  using Array = ArrayCounters;
  for (const auto& [name, counter] : {std::pair{"edge", &Array::edge},
                                      {"pe_writes", &Array::pe_writes},
                                      {"skew_writes", &Array::skew_writes},
                                      {"hops", &Array::hops}}) {
    for (const Operand operand : all_operands)
      compare(fmt::format("{}[{}]", name, operand_names[operand]), (laws.array.*counter)[operand],
              (clocked.array.*counter)[operand]);
  }
  for (const auto& [name, counter] :
       {std::pair{"macs, which the simulator counts itself,", &Array::macs},
        {"folds, which the simulator counts itself,", &Array::folds},
        {"output_reads, which add_output() counts,", &Array::output_reads}})
    compare(name, laws.array.*counter, clocked.array.*counter);
  return found.empty() && laws != clocked ? "the laws and the clock give different counters"
                                          : found;
}

// One GEMM on one machine. Its numbers are small and whole, so that they are exact in every format,
// in whichever order an array adds them.
class Case {
 public:
  Case(int seed, Extent extent)
      : random_(seed), extent_(extent), rows_(between(1, 6)), cols_(between(1, 6)) {
    const Count most = extent == Extent::one_fold ? std::min(rows_, cols_) : 20;
    for (const Dim dim : all_dims) {
      shape_[dim] = between(
          1, between(0, 2) == 0 ? std::min<Count>(most, 2) : most);  // short streams are hard
      tile_[dim] = extent == Extent::several_tiles ? between(1, shape_[dim]) : shape_[dim];
    }
    inputs_ = draw(shape_[Dim::m] * shape_[Dim::k]);
    weights_ = draw(shape_[Dim::k] * shape_[Dim::n]);
    overlaps_ = between(0, 2) > 0;
    drain_ = between(0, 1) > 0 ? "shift" : "direct";
    bandwidth_ = between(1, 16);
    precision_ = std::array{"int8", "fp32",
                            "{input: {bits: 16, frac: 2}, weight: {bits: 16, frac: 3}}"}[seed % 3];
  }

  std::string yaml(std::string_view dataflow) const {
    return fmt::format(
        "array: {{rows: {}, cols: {}, dataflow: {}, overlap_folds: {}, drain: {}}}\n"
        "precision: {}\n"
        "dram: {{device: fixed, bytes_per_cycle: {}, latency_cycles: 0}}\n"
        "mapping: {{layers: {{g: {{tile: {{m: {}, k: {}, n: {}}}}}}}}}\n"
        "workload: [{{name: g, type: gemm, m: {}, k: {}, n: {}, bias: false}}]\n",
        rows_, cols_, dataflow, overlaps_, drain_, precision_, bandwidth_, tile_[Dim::m],
        tile_[Dim::k], tile_[Dim::n], shape_[Dim::m], shape_[Dim::k], shape_[Dim::n]);
  }

  std::string check(Dataflow dataflow) const {
    // The model need not be registered, so it goes in after the keys have been read.
    Settings settings;
    settings.apply(parse_yaml(yaml("ws"), {"a seeded case", {}}));
    Experiment experiment = settings.resolve();
    experiment.machine.dataflows = {dataflow};
    if (std::string fault = fault_in(*dataflow, experiment.machine.array); !fault.empty())
      return fault;
    if (!dataflow->clocked(experiment.machine.array))
      return "it has no clocked array to check its laws against";

    const Result by_laws = run_with_values(experiment);
    experiment.machine.detail = Detail::registers;
    const Result clocked = run_with_values(experiment);
    const std::string wrong = first_wrong_output(clocked.inference.value().outputs[0].values());
    return wrong.empty() ? first_difference(by_laws.total.counters, clocked.total.counters, extent_)
                         : wrong;
  }

 private:
  Count between(Count least, Count most) {
    return least + static_cast<Count>(random_() % (most - least + 1));
  }

  std::vector<double> draw(Count count) {
    std::vector<double> values(count);
    for (double& value : values) value = static_cast<double>(between(-15, 15));
    return values;
  }

  Result run_with_values(const Experiment& experiment) const {
    Network network = network_for(experiment, {});
    const auto& gemm = std::get<MatrixOp>(network.ops[0].work);
    network.tensors[gemm.operands[Operand::weight].tensor].values = [this] { return weights_; };
    network.tensors[output_of(gemm)].holds_accumulators = true;
    return run(experiment, network,
               {{{"", "the seeded inputs",
                  NdArray{{'i', 1}, {shape_[Dim::m], shape_[Dim::k]}, inputs_}}}});
  }

  std::string first_wrong_output(const std::vector<double>& outputs) const {
    const auto [rows, depth, cols] = shape_.items;
    for (Count m = 0; m < rows; ++m) {
      for (Count n = 0; n < cols; ++n) {
        double sum = 0;
        for (Count k = 0; k < depth; ++k) sum += inputs_[m * depth + k] * weights_[k * cols + n];
        if (outputs[m * cols + n] != sum)
          return fmt::format("the output at m={}, n={} is {} by plain loops, and {} by clocking", m,
                             n, sum, outputs[m * cols + n]);
      }
    }
    return "";
  }

  std::mt19937_64 random_;
  Extent extent_;
  Count rows_, cols_, bandwidth_ = 1;
  GemmShape shape_, tile_;
  std::vector<double> inputs_, weights_;
  bool overlaps_ = false;
  std::string_view drain_, precision_;
};

}  // namespace

std::string check_against_plain_loops(Dataflow dataflow, int cases) {
  for (int seed = 0; seed < cases; ++seed) {
    const Case each(seed, static_cast<Extent>(3 * seed / cases));
    std::string fault;
    try {
      fault = each.check(dataflow);
    } catch (const std::exception& error) {
      fault = error.what();
    }
    if (!fault.empty())
      return fmt::format(
          "`{}`: {}.\nThis experiment shows it, with `detail: register` beside `detail: "
          "event`:\n{}",
          dataflow->name(), fault, each.yaml(dataflow->name()));
  }
  return "";
}

}  // namespace systolab
