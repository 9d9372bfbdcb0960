#include "models/dataflow/systolic/systolic_model.h"

#include "models/dataflow/systolic/sequencer.h"

namespace systolab {
namespace {

// Lane i of a word passes i skew registers. This is the sum of those over `size` elements, which
// are folded over `lanes` lanes.
Count lane_sum(Count size, Count lanes) {
  const Count rest = size % lanes;
  return size / lanes * (lanes * (lanes - 1) / 2) + rest * (rest - 1) / 2;
}

// A GEMM's sizes along the array's rows, its columns and time.
struct Sizes {
  Sizes(const SystolicFlow& flow, const ArrayConfig& array, const GemmShape& gemm)
      : rows(gemm[flow.rows]),
        cols(gemm[flow.cols]),
        time(gemm[flow.time]),
        row_lanes(lane_sum(rows, array.rows)),
        col_lanes(lane_sum(cols, array.cols)),
        left_words(time * ceil_div(cols, array.cols)),
        falling_words(time * ceil_div(rows, array.rows)) {}

  Count rows, cols, time;
  Count row_lanes, col_lanes;
  Count left_words;     // that stream in at the left, for each of the rows
  Count falling_words;  // that stream down the columns, for each of those
};

// What the three dataflows have in common.
class SystolicModel : public ArrayModel {
 public:
  explicit SystolicModel(const SystolicFlow& own) : flow(own) {}

  const SystolicFlow flow;

  std::string_view name() const override { return flow.name; }

  std::string description() const override {
    const auto capital = [](Dim dim) { return "MKN"[static_cast<int>(dim)]; };
    return std::string(operand_names[flow.stationary]) + "s stay in the PEs; " +
           capital(flow.rows) + " lies along the rows, " + capital(flow.cols) +
           " along the columns, and " + capital(flow.time) + " streams through";
  }

  std::string interval_formula(const ArrayConfig& array) const override {
    return "max(T, " + std::to_string(array.rows) + " rows)";
  }

  std::unique_ptr<ClockedArray> clocked(const ArrayConfig& array) const override {
    return std::make_unique<Sequencer>(array, flow);
  }
  bool has_selectors() const override { return true; }

 protected:
  FoldShape fold_with(const ArrayConfig& array, Count preload, Count drain) const {
    GemmShape lanes{{1, 1, 1}};
    lanes[flow.rows] = array.rows;
    lanes[flow.cols] = array.cols;
    return {flow.stationary, lanes, preload, array.rows + array.cols - 2, drain};
  }

  // The left operand crosses every column, used or not, and the `falling` one crosses every row.
  // The outputs then pass the de-skew registers.
  ArrayCounters streaming_activity(const ArrayConfig& array, const Sizes& sizes,
                                   Operand falling) const {
    ArrayCounters counts;
    counts.edge[flow.left] = sizes.left_words * sizes.rows;
    counts.skew_writes[flow.left] = sizes.left_words * sizes.row_lanes;
    counts.pe_writes[flow.left] = counts.edge[flow.left] * array.cols;
    counts.hops[flow.left] = counts.edge[flow.left] * (array.cols - 1);

    counts.edge[falling] = sizes.falling_words * sizes.cols;
    counts.pe_writes[falling] = counts.edge[falling] * array.rows;
    counts.hops[falling] = counts.edge[falling] * (array.rows - 1);

    counts.edge[flow.stationary] = sizes.rows * sizes.cols;
    counts.skew_writes[Operand::output] = counts.edge[Operand::output] / sizes.cols *
                                          (sizes.cols * (array.cols - 1) - sizes.col_lanes);
    return counts;
  }

  ArrayParts parts_with(const ArrayConfig& array, const PerOperand<Count>& bits, bool has_shadow,
                        bool has_top_skew) const {
    const Count column_skew = lane_sum(array.cols, array.cols);
    ArrayParts parts{{{"left", {bits[flow.left], false}},
                      {"top", {bits[flow.top]}},
                      {"sum", {bits[Operand::output]}},
                      {"shadow", {has_shadow ? bits[flow.stationary] : 0}}},
                     {{"left skew", lane_sum(array.rows, array.rows) * bits[flow.left]},
                      {"top skew", has_top_skew ? column_skew * bits[flow.top] : 0},
                      {"de-skew", column_skew * bits[Operand::output]}},
                     {{array.cols, array.cols, array.cols}}};
    parts.word_lanes[flow.left] = array.rows;
    return parts;
  }
};

// ws and is. The top operand goes down the columns to its PEs before each fold, and the partial
// sums fall past it.
class Preloaded final : public SystolicModel {
 public:
  using SystolicModel::SystolicModel;

  FoldShape fold(const ArrayConfig& array) const override {
    return fold_with(array, array.rows, 0);
  }

  // The next fold's operand enters the shadow registers while this fold streams.
  Count interval(const ArrayConfig& array, Count words, Count /*next_words*/) const override {
    return std::max(words, array.rows);
  }

  ArrayCounters activity(const ArrayConfig& array, const GemmShape& gemm) const override {
    const Sizes sizes(flow, array, gemm);
    ArrayCounters counts = streaming_activity(array, sizes, Operand::output);
    counts.hops[flow.top] = sizes.cols * sizes.row_lanes;
    counts.pe_writes[flow.top] = counts.edge[flow.top] + counts.hops[flow.top];
    if (array.overlap_folds) {
      counts.skew_writes[flow.top] = sizes.rows * sizes.col_lanes;
      counts.pe_writes[flow.top] += counts.edge[flow.top];  // out of the shadow registers
    }
    return counts;
  }

  ArrayParts parts(const ArrayConfig& array, const PerOperand<Count>& bits) const override {
    return parts_with(array, bits, array.overlap_folds, array.overlap_folds);
  }
};

// os. Both operands stream past the sums, which leave down the columns after each fold.
class OutputStationary final : public SystolicModel {
 public:
  using SystolicModel::SystolicModel;

  FoldShape fold(const ArrayConfig& array) const override {
    return fold_with(array, 0, array.drain == Drain::shift ? array.rows : 0);
  }

  // A column lets one sum out in a cycle, and must be clear when the next fold's are complete.
  Count interval(const ArrayConfig& array, Count words, Count next_words) const override {
    return words + std::max<Count>(0, array.rows - next_words);
  }

  ArrayCounters activity(const ArrayConfig& array, const GemmShape& gemm) const override {
    constexpr Operand output = Operand::output;
    const Sizes sizes(flow, array, gemm);
    ArrayCounters counts = streaming_activity(array, sizes, flow.top);
    counts.skew_writes[flow.top] = sizes.falling_words * sizes.col_lanes;
    counts.hops[output] = sizes.cols * (sizes.rows * (array.rows - 1) - sizes.row_lanes);
    counts.pe_writes[output] = counts.edge[output] * sizes.time;
    if (array.drain == Drain::shift) counts.pe_writes[output] += counts.hops[output];
    if (has_shadow(array)) counts.pe_writes[output] += counts.edge[output];
    return counts;
  }

  ArrayParts parts(const ArrayConfig& array, const PerOperand<Count>& bits) const override {
    return parts_with(array, bits, has_shadow(array), true);
  }

 private:
  static bool has_shadow(const ArrayConfig& array) {
    return array.overlap_folds && array.drain == Drain::shift;
  }
};

template <class Model>
Dataflow add(const SystolicFlow& flow) {
  return register_array(std::make_unique<Model>(flow));
}

[[maybe_unused]] const bool is_registered = !systolic_dataflows().empty();

}  // namespace

const std::vector<Dataflow>& systolic_dataflows() {
  using enum Operand;
  static const std::vector<Dataflow> dataflows{
      add<Preloaded>({"ws", Dim::k, Dim::n, Dim::m, input, weight, weight}),
      add<OutputStationary>({"os", Dim::m, Dim::n, Dim::k, input, weight, output}),
      add<Preloaded>({"is", Dim::k, Dim::m, Dim::n, weight, input, input})};
  return dataflows;
}

const SystolicFlow* systolic_flow(Dataflow dataflow) {
  const auto* model = dynamic_cast<const SystolicModel*>(dataflow);
  return model != nullptr ? &model->flow : nullptr;
}

}  // namespace systolab
