#include "models/spec/laws.h"

namespace systolab {
namespace {

// The sum of the lane numbers (0, 1, ...) that `size` elements take, folded over `lanes` lanes.
Count lane_sum(Count size, Count lanes) {
  const Count rest = size % lanes;
  return size / lanes * (lanes * (lanes - 1) / 2) + rest * (rest - 1) / 2;
}

}  // namespace

ArrayCounters FoldLaws::activity(const GemmShape& shape, bool accumulate) const {
  constexpr Operand output = Operand::output;
  const Count rows = shape[flow.rows];
  const Count cols = shape[flow.cols];
  const Count time = shape[flow.time];
  const Count row_lanes = lane_sum(rows, array.rows);
  const Count col_lanes = lane_sum(cols, array.cols);

  ArrayCounters counts;
  counts.folds = folds(shape);

  // The left operand crosses every column, used or not.
  const Count left_words = time * col_folds(shape);
  counts.edge[flow.left] = left_words * rows;
  counts.skew_writes[flow.left] = left_words * row_lanes;
  counts.pe_writes[flow.left] = counts.edge[flow.left] * array.cols;
  counts.hops[flow.left] = counts.edge[flow.left] * (array.cols - 1);

  // So does whatever streams down the columns cross every row.
  const Operand falling = flow.outputs_stay() ? flow.top : output;
  const Count falling_words = time * row_folds(shape);
  counts.edge[falling] = falling_words * cols;
  counts.pe_writes[falling] = counts.edge[falling] * array.rows;
  counts.hops[falling] = counts.edge[falling] * (array.rows - 1);

  const Count held = rows * cols;
  const Count shadow_writes = array.overlap_folds ? held : 0;
  counts.edge[flow.stationary] = held;
  if (flow.outputs_stay()) {
    counts.skew_writes[flow.top] = falling_words * col_lanes;
    counts.hops[output] = cols * (rows * (array.rows - 1) - row_lanes);
    counts.pe_writes[output] = held * time;
    if (array.drain == Drain::shift)
      counts.pe_writes[output] += counts.hops[output] + shadow_writes;
  } else {
    counts.skew_writes[flow.top] = array.overlap_folds ? rows * col_lanes : 0;
    counts.hops[flow.top] = cols * row_lanes;
    counts.pe_writes[flow.top] = held + counts.hops[flow.top] + shadow_writes;
  }

  const Count output_words = counts.edge[output] / cols;
  counts.skew_writes[output] = output_words * (cols * (array.cols - 1) - col_lanes);
  counts.output_reads = counts.edge[output] - (accumulate ? 0 : shape[Dim::m] * shape[Dim::n]);
  return counts;
}

}  // namespace systolab
