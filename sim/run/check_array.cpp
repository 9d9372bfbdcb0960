#include "sim/run/check_array.h"

#include <fmt/format.h>
#include <random>

#include "sim/experiment/settings.h"
#include "sim/input/yaml.h"
#include "sim/run/run.h"

namespace systolab {
namespace {

std::string first_difference(const Counters& laws, const Counters& clocked) {
  std::string found;
  const auto compare = [&](const std::string& name, Count by_laws, Count by_clock) {
    if (found.empty() && by_laws != by_clock)
      found = fmt::format("{} is {} by the laws, and {} by clocking", name, by_laws, by_clock);
  };
  compare("the number of cycles", laws.cycles.sum(), clocked.cycles.sum());
  for (const auto& [name, counter] : {std::pair{"edge", &ArrayCounters::edge},
                                      {"pe_writes", &ArrayCounters::pe_writes},
                                      {"skew_writes", &ArrayCounters::skew_writes},
                                      {"hops", &ArrayCounters::hops}}) {
    for (const Operand operand : all_operands)
      compare(fmt::format("{}[{}]", name, operand_names[operand]), (laws.array.*counter)[operand],
              (clocked.array.*counter)[operand]);
  }
  compare("the number of cycles in which the array holds a fold", laws.cycles[Cause::array],
          clocked.cycles[Cause::array]);
  return found.empty() && laws != clocked ? "the laws and the clock give different counters"
                                          : found;
}

// A GEMM in several tiles, so that folds of different sizes follow each other.
class Case {
 public:
  explicit Case(int seed)
      : random_(seed), shape_{{between(1, 20), between(1, 20), between(1, 20)}} {
    const auto [m, k, n] = shape_.items;
    inputs_ = draw(m * k);
    weights_ = draw(k * n);
    const std::array numbers{between(1, 6),  between(1, 6), between(0, 2), between(0, 1),
                             between(1, 16), between(1, m), between(1, k), between(1, n)};
    yaml_ = fmt::format(
        "array: {{rows: {}, cols: {}, overlap_folds: {}, drain: {}}}\n"
        "dram: {{device: fixed, bytes_per_cycle: {}, latency_cycles: 0}}\n"
        "mapping: {{layers: {{g: {{tile: {{m: {}, k: {}, n: {}}}}}}}}}\n"
        "workload: [{{name: g, type: gemm, m: {}, k: {}, n: {}, bias: false}}]\n",
        numbers[0], numbers[1], numbers[2] > 0, numbers[3] > 0 ? "shift" : "direct", numbers[4],
        numbers[5], numbers[6], numbers[7], m, k, n);
  }

  const std::string& yaml() const { return yaml_; }

  std::string check(Dataflow dataflow) const {
    Settings settings;
    settings.apply(parse_yaml(yaml_, {"a seeded case", {}}));
    Experiment experiment = settings.resolve();
    experiment.machine.dataflows = {dataflow};
    const ArrayConfig& array = experiment.machine.array;
    const FoldShape fold = dataflow->fold(array);
    const auto [m, k, n] = fold.lanes.items;
    if (fold.lanes[fold.streamed()] != 1 || m * k * n != array.pes())
      return "the lanes of fold() must be 1 along the dimension that streams, and multiply to rows "
             "x cols";
    if (!dataflow->clocked(array)) return "it has no clocked array to check";

    const Result by_laws = run_with_values(experiment);
    experiment.machine.detail = Detail::registers;
    const Result clocked = run_with_values(experiment);
    if (clocked.inference.value().outputs[0].values() != plain_loops())
      return "the clocked array's outputs are not those of plain loops";
    return first_difference(by_laws.total.counters, clocked.total.counters);
  }

 private:
  Count between(Count least, Count most) {
    return least + static_cast<Count>(random_() % (most - least + 1));
  }

  std::vector<double> draw(Count count) {
    std::vector<double> values(count);
    for (double& value : values) value = static_cast<double>(between(-128, 127));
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

  std::vector<double> plain_loops() const {
    const auto [rows, depth, cols] = shape_.items;
    std::vector<double> outputs(rows * cols);
    for (Count m = 0; m < rows; ++m) {
      for (Count n = 0; n < cols; ++n) {
        for (Count k = 0; k < depth; ++k)
          outputs[m * cols + n] += inputs_[m * depth + k] * weights_[k * cols + n];
      }
    }
    return outputs;
  }

  std::mt19937_64 random_;
  GemmShape shape_;
  std::vector<double> inputs_, weights_;
  std::string yaml_;
};

}  // namespace

std::string check_against_plain_loops(Dataflow dataflow, int cases) {
  for (int seed = 0; seed < cases; ++seed) {
    const Case each(seed);
    std::string fault;
    try {
      fault = each.check(dataflow);
    } catch (const std::exception& error) {
      fault = error.what();
    }
    if (!fault.empty())
      return fmt::format("`{}`: {}, in this experiment:\n{}", dataflow->name(), fault, each.yaml());
  }
  return "";
}

}  // namespace systolab
