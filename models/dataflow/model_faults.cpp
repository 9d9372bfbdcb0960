#include "models/dataflow/model_faults.h"

namespace systolab {

std::string fault_in(const ArrayModel& model, const ArrayConfig& array) {
  const FoldShape fold = model.fold(array);
  const auto [m, k, n] = fold.lanes.items;
  if (std::min({m, k, n}) < 1 || fold.lanes[fold.streamed()] != 1 || m * k * n != array.pes())
    return "the lanes of fold() must be 1 along " + std::string(dim_names[fold.streamed()]) +
           ", which streams, and multiply to rows x cols";
  if (std::min({fold.preload, fold.fill, fold.drain}) < 0)
    return "a phase of fold() has negative cycles";

  for (const Count words : {Count{1}, array.rows, 4 * (array.rows + array.cols)}) {
    if (model.interval(array, words, words) < words)
      return "interval() is less than the words that a fold streams, of which a cycle takes one";
  }

  GemmShape gemm = fold.lanes;
  gemm[fold.streamed()] = 3;
  const ArrayCounters moved = model.activity(array, gemm);
  const ArrayParts parts = model.parts(array, {{8, 8, 32}});
  for (const Operand operand : all_operands) {
    const std::string name(operand_names[operand]);
    if (moved.edge[operand] < 3 * array.pes() / gemm[reuse_dim[operand]])
      return "activity() has fewer at edge[" + name + "] than a fold has of them";
    if (std::min({moved.pe_writes[operand], moved.skew_writes[operand], moved.hops[operand]}) < 0)
      return "activity() has a negative count for the " + name + "s";
    if (parts.word_lanes[operand] < 1) return "parts() gives the " + name + "s no word_lanes";
  }
  return "";
}

}  // namespace systolab
