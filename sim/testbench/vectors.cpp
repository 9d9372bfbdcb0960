#include "sim/testbench/vectors.h"

#include <fmt/format.h>

#include "models/dataflow/laws.h"
#include "sim/input/yaml.h"
#include "sim/run/animation.h"
#include "sim/workload/yaml/reader.h"

namespace systolab::testbench {
namespace {

using Line = std::vector<std::uint64_t>;
enum Control : std::uint8_t { left_first = 1, left_last = 2, top_load = 4, top_last = 8 };

std::uint64_t valid_lane(Word value) {
  return std::uint64_t{1} << 32 | static_cast<std::uint32_t>(value);
}

template <class Words>
void append(std::string& text, const Words& words) {
  fmt::format_to(std::back_inserter(text), "{:x}\n", fmt::join(words, " "));
}

// A line for each cycle: the left lanes, the top lanes and the control.
std::vector<Line> stimulus_of(const Design& design, const Case& each) {
  const SystolicFlow& flow = design.flow();
  const FoldLaws laws(design.dataflow, design.array);
  const Count rows = design.array.rows;
  const Count cols = design.array.cols;
  const Count time = each.shape[flow.time];
  const Count folds = laws.folds(each.shape);
  std::vector<Line> lines((folds - 1) * laws.gap(time) + laws.length(time), Line(rows + cols + 1));
  for (Count fold = 0; fold < folds; ++fold) {
    const GemmShape origin = laws.origin(each.shape, fold);
    const auto put_word = [&](Line& line, Operand operand, Dim along, Count word) {
      const bool is_left = operand == flow.left;
      const Dim across = is_left ? flow.rows : flow.cols;
      GemmShape at = origin;
      if ((at[along] += word) >= each.shape[along]) return;
      for (Count lane = 0; lane < (is_left ? rows : cols) && at[across] < each.shape[across];
           ++lane, ++at[across])
        line[(is_left ? 0 : rows) + lane] = valid_lane(each.at(operand, at));
    };
    auto line = lines.begin() + fold * laws.gap(time);
    for (Count row = laws.fold.preload - 1; row >= 0; --row, ++line) {
      put_word(*line, flow.top, flow.rows, row);
      line->back() |= top_load | (row == 0 ? top_last : 0);
    }
    for (Count word = 0; word < time; ++word, ++line) {
      put_word(*line, flow.left, flow.time, word);
      if (flow.outputs_stay()) put_word(*line, flow.top, flow.time, word);
      line->back() |= (word == 0 ? left_first : 0) | (word == time - 1 ? left_last : 0);
    }
  }
  return lines;
}

void watch_case(const Experiment& experiment, const Case& each,
                const std::function<void(const ArrayFrame&)>& show) {
  const auto [m, k, n] = each.shape.items;
  Network network = read_yaml_workload(
      parse_yaml(fmt::format("layers: [{{type: gemm, m: {}, k: {}, n: {}, bias: false}}]", m, k, n),
                 {"a case", {}}));
  const auto values = [&](Operand operand) {
    return std::vector<double>(each.matrices[operand].begin(), each.matrices[operand].end());
  };
  const TensorId weights = std::get<MatrixOp>(network.ops[0].work).operands[Operand::weight].tensor;
  network.tensors[weights].values = [&] { return values(Operand::weight); };
  RunOptions options{{{"", "a case's inputs", NdArray{{'i', 4}, {m, k}, values(Operand::input)}}}};
  options.probes.frames.show = show;
  run(in_one_tile(experiment, network), network, options);
}

}  // namespace

Vectors edge_vectors(const Experiment& experiment, const std::vector<Case>& cases,
                     bool check_cycles) {
  const Design design(experiment);
  Vectors vectors;
  Count cycles = 0;
  for (const Case& each : cases) {
    const Count number = &each - cases.data() + 1;
    vectors.cases += fmt::format("From cycle {}:\n{}", cycles, describe(each, number));
    const std::vector<Line> stimulus = stimulus_of(design, each);
    for (const Line& line : stimulus) append(vectors.stimulus, line);
    const Count end = cycles + std::ssize(stimulus);
    watch_case(experiment, each, [&](const ArrayFrame& frame) {
      Line line;
      for (const Signal& port : frame.bottom)
        line.push_back(port.valid ? valid_lane(port.value) : 0);
      line.push_back(number << 4 | (frame.ends_fold ? 1 : 0));
      append(vectors.expected, line);
      ++cycles;
    });
    if (cycles != end) throw std::logic_error("the register level disagrees with the timing laws");
  }
  const SystolicFlow& flow = design.flow();
  vectors.parameters = {{"ROWS", design.array.rows},
                        {"COLS", design.array.cols},
                        {"LEFT_WIDTH", design.bits[flow.left]},
                        {"TOP_WIDTH", design.bits[flow.top]},
                        {"SUM_WIDTH", design.bits[Operand::output]},
                        {"OUTPUT_STATIONARY", flow.outputs_stay()},
                        {"OVERLAP", design.array.overlap_folds},
                        {"SHIFT_DRAIN", design.array.drain == Drain::shift},
                        {"CHECK_CYCLES", check_cycles},
                        {"CYCLES", cycles}};
  return vectors;
}

Vectors memory_vectors(const Design& design, const std::vector<Case>& cases,
                       std::optional<Count> cycle_limit) {
  const ArrayConfig& array = design.array;
  const Count side = std::max(array.rows, array.cols);
  Vectors vectors;
  Count stimulus_words = 0;
  Count expected_words = 0;
  for (const Case& each : cases) {
    const auto [m, k, n] = each.shape.items;
    const Count limit =
        cycle_limit.value_or(1000 + 4 * round_up(m, side) * round_up(k, side) * round_up(n, side));
    vectors.cases += describe(each, &each - cases.data() + 1);
    const std::array header{m, k, n, std::min(limit, Count{1} << 30)};
    append(vectors.stimulus, header);
    stimulus_words += std::ssize(header) + m * k + k * n;
    expected_words += m * n;
    for (const Operand operand : all_operands) {
      append(
          operand == Operand::output ? vectors.expected : vectors.stimulus,
          std::vector<std::uint32_t>(each.matrices[operand].begin(), each.matrices[operand].end()));
    }
  }
  vectors.parameters = {{"ROWS", array.rows},
                        {"COLS", array.cols},
                        {"PORTS", side},
                        {"INPUT_WIDTH", design.bits[Operand::input]},
                        {"WEIGHT_WIDTH", design.bits[Operand::weight]},
                        {"SUM_WIDTH", design.bits[Operand::output]},
                        {"STIMULUS_WORDS", stimulus_words},
                        {"EXPECTED_WORDS", expected_words}};
  return vectors;
}

}  // namespace systolab::testbench
