#include "models/spec/vector_function.h"

namespace systolab {

IndexMap::Span IndexMap::span(Count first, Count count) const {
  if (kind == Kind::same) return {first, count};
  if (kind != Kind::taps) return {0, size};
  Count low = size;
  Count high = -1;
  for (Count output = first; output < first + count; ++output) {
    for (const Tap& tap : (*taps)[output]) {
      if (tap.index == padding) continue;
      low = std::min(low, tap.index);
      high = std::max(high, tap.index);
    }
  }
  return high < low ? Span{0, 0} : Span{low, high - low + 1};
}

Count IndexMap::widest() const {
  if (kind != Kind::taps) return kind == Kind::whole ? size : 1;
  std::size_t most = 1;
  for (const auto& of_output : *taps) most = std::max(most, of_output.size());
  return static_cast<Count>(most);
}

Count VectorProgram::operations_per_output() const {
  const Count other_inputs = std::ssize(inputs) - 1;
  const auto steps = [](const Elementwise& elementwise, Count arguments) -> Count {
    if (arguments == 1) return 1;  // any function of one input is one table
    return std::ranges::count_if(elementwise.instructions,
                                 [](const auto& step) { return step.function != nullptr; });
  };
  if (const auto* elementwise = std::get_if<Elementwise>(&function))
    return steps(*elementwise, other_inputs + 1);
  if (const auto* backward = std::get_if<Backward>(&function))
    return 2 * steps(backward->forward, other_inputs);
  if (const auto* timed = std::get_if<Timed>(&function)) return timed->operations;
  // Along the rows and then the columns: 32 additions for 16 points, and 24 for 4 outputs.
  if (const auto* winograd = std::get_if<Winograd>(&function))
    return winograd->gives_outputs ? 6 : 2;
  // Maximum, subtract, exponential, sum, divide.
  if (std::holds_alternative<Softmax>(function)) return 5;
  // Sum and subtract to centre; then square, sum and divide.
  if (const auto* norm = std::get_if<Normalise>(&function))
    return (norm->centres ? 5 : 3) + other_inputs;

  Count taps = 1;
  for (const IndexMap& map : inputs[0].maps) taps *= map.widest();
  // LRN squares and adds each tap, then looks the power up and multiplies.
  return std::holds_alternative<LocalResponse>(function) ? 2 * taps + 2 : taps + other_inputs;
}

}  // namespace systolab
