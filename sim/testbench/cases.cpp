#include "sim/testbench/cases.h"

#include <fmt/format.h>

#include <functional>
#include <random>

#include "models/dataflow/laws.h"

namespace systolab::testbench {
namespace {

constexpr Count most_lanes = 128;
constexpr double most_pe_cycles = 2e7;  // of the workload's own cases

constexpr PerOperand<std::array<Dim, 2>> axes{
    {{{Dim::m, Dim::k}, {Dim::k, Dim::n}, {Dim::m, Dim::n}}}};

using Draw = std::function<Count(Count least, Count most)>;

Case make_case(const Design& design, const std::string& name, const GemmShape& shape,
               const Draw& draw) {
  Case made{name, shape};
  for (const Operand operand : {Operand::input, Operand::weight}) {
    const Count half = Count{1} << (design.bits[operand] - 1);
    made.matrices[operand].resize(shape[axes[operand][0]] * shape[axes[operand][1]]);
    for (Word& value : made.matrices[operand]) value = static_cast<Word>(draw(-half, half - 1));
  }
  for (Count i = 0; i < shape[Dim::m] * shape[Dim::n]; ++i) {
    Count sum = 0;
    for (GemmShape at{{i / shape[Dim::n], 0, i % shape[Dim::n]}}; at[Dim::k] < shape[Dim::k];
         ++at[Dim::k])
      sum += Count{made.at(Operand::input, at)} * made.at(Operand::weight, at);
    made.matrices[Operand::output].push_back(
        static_cast<Word>(sum));  // wraps, as the hardware does
  }
  return made;
}

}  // namespace

Word Case::at(Operand operand, const GemmShape& index) const {
  const auto [row, col] = axes[operand];
  return matrices[operand][index[row] * shape[col] + index[col]];
}

Design::Design(const Experiment& experiment)
    : array(experiment.machine.array), dataflow(experiment.machine.dataflows[0]) {
  experiment.require_plain("a testbench");
  experiment.require_systolic("a testbench");
  if (!experiment.machine.has_one_dataflow())
    experiment.value_of("array.dataflow").fail("a testbench is for one dataflow; use ws, os or is");
  if (std::max(array.rows, array.cols) > most_lanes)
    throw InputError("a testbench is for at most {0}x{0} PEs; use a smaller --array", most_lanes);
  const Formats& formats = experiment.precision.formats;
  if (formats.input.frac || formats.weight.frac ||
      formats.accumulator != Format::of(Precision::int32))
    throw InputError("a testbench is for integers with int32 sums; use a precision such as int8");
  bits = {{formats.input.bits, formats.weight.bits, formats.accumulator.bits}};
}

std::vector<Case> make_cases(const Design& design, const Network& network, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const Draw any = [&](Count least, Count most) {
    return least + static_cast<Count>(random() % (most - least + 1));
  };
  const SystolicFlow& flow = design.flow();
  const Count rows = design.array.rows;
  const Count cols = design.array.cols;
  std::vector<Case> cases;
  const auto add = [&](const char* name, std::array<Count, 3> sizes, const Draw& draw) {
    GemmShape shape;
    shape[flow.rows] = sizes[0];
    shape[flow.cols] = sizes[1];
    shape[flow.time] = sizes[2];
    cases.push_back(make_case(design, name, shape, draw));
  };
  add("small positive values", {rows, cols, rows}, [&](Count, Count) { return any(1, 5); });
  add("signs", {rows, cols, rows + 1}, [&](Count, Count) { return any(-5, 5); });
  add("the most negative values", {rows, cols, rows}, [](Count least, Count) { return least; });
  add("extremes", {rows, cols, rows + 2},
      [&](Count least, Count most) { return any(0, 1) == 0 ? least : most; });
  add("a partly filled fold", {ceil_div(rows, 2), ceil_div(cols, 2), 3}, any);
  add("full and partial folds", {2 * rows + 1, cols + 1, rows + 3}, any);
  add("streams shorter than the rows", {2 * rows, 2 * cols, ceil_div(rows, 2)}, any);
  add("streams of one word", {rows + 1, 2 * cols + 1, 1}, any);
  for (int i = 0; i < 3; ++i)
    add("a seeded shape", {any(1, 3 * rows), any(1, 3 * cols), any(1, 2 * rows)}, any);

  const FoldLaws laws(design.dataflow, design.array);
  double pe_cycles = 0;
  for (const Layer& layer : network.layers) {
    if (layer.shape[Dim::k] == 0) continue;
    pe_cycles += static_cast<double>(laws.folds(layer.shape)) *
                 static_cast<double>(laws.length(layer.shape[flow.time]) * design.array.pes());
    if (pe_cycles > most_pe_cycles)
      throw InputError(
          "a testbench has room for {:.0f} PE-cycles of a workload; use a smaller one, or none",
          most_pe_cycles);
    cases.push_back(make_case(design, "the workload's " + layer.name, layer.shape, any));
  }
  return cases;
}

std::string describe(const Case& each, Count number) {
  const auto [m, k, n] = each.shape.items;
  std::string text = fmt::format("Case {}, {}: m={},k={},n={}\n", number, each.name, m, k, n);
  for (const Operand operand : all_operands) {
    text += fmt::format("  {}s\n", operand_names[operand]);
    const Count cols = each.shape[axes[operand][1]];
    for (auto row = each.matrices[operand].begin(); row != each.matrices[operand].end();
         row += cols)
      text += fmt::format("  {:>7}\n", fmt::join(row, row + cols, " "));
  }
  return text + "\n";
}

}  // namespace systolab::testbench
