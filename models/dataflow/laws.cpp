#include "models/dataflow/laws.h"

#include <limits>

namespace systolab {

GemmShape FoldLaws::origin(const GemmShape& gemm, Count number) const {
  GemmShape at;
  for (const Dim dim : fold_order) {
    const Count count = folds_along(dim, gemm[dim]);
    at[dim] = number % count * fold.lanes[dim];
    number /= count;
  }
  return at;
}

// Packed GEMMs share their rows of M, and each has a range of K and of N to itself.
Count FoldLaws::most_packed(const GemmShape& gemm) const {
  Count most = std::numeric_limits<Count>::max();
  for (const Dim dim : {Dim::k, Dim::n}) {
    if (dim != streamed) most = std::min(most, fold.lanes[dim] / gemm[dim]);
  }
  return most;
}

void FoldLaws::add_cycles(const GemmShape& gemm, Count gemms, FoldCycles& cycles) const {
  const Count count = gemms * folds(gemm);
  const Count each = gap(words(gemm));
  cycles.streaming += count * words(gemm);
  cycles.preloading += count * std::min(fold.preload, each - words(gemm));
  cycles.all += count * each;
}

ArrayCounters FoldLaws::activity(const GemmShape& gemm, bool accumulate) const {
  const ArrayCounters moved = model.activity(array, gemm);
  ArrayCounters counts{.folds = folds(gemm),
                       .edge = moved.edge,
                       .pe_writes = moved.pe_writes,
                       .skew_writes = moved.skew_writes,
                       .hops = moved.hops};
  // Each sum that leaves is added to one in the scratchpad, unless it is the first of its output.
  counts.output_reads =
      counts.edge[Operand::output] - (accumulate ? 0 : gemm[Dim::m] * gemm[Dim::n]);
  return counts;
}

}  // namespace systolab
