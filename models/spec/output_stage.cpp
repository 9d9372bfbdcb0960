#include "models/spec/output_stage.h"

namespace systolab {
namespace {

// To nearest, ties to even, for values below 2^51: the sum has no bits left for a fraction. Unlike
// nearbyint, this vectorises on any x86-64.
double round_to_even(double value) {
  constexpr double shift = 0x1.8p52;
  return value + shift - shift;
}

}  // namespace

void OutputStage::apply(std::span<Word> words, const ChannelValues& values, Count first_channel,
                        Count& overflows) const {
  const auto& [bias, bias_remainders, multipliers] = values;
  const Word* biases = bias.empty() ? nullptr : bias.data() + first_channel;
  const double* remainders =
      bias_remainders.empty() ? nullptr : bias_remainders.data() + first_channel;
  const float* scales = multipliers.empty() ? nullptr : multipliers.data() + first_channel;
  const Count count = std::ssize(words);

  if (accumulator.kind == NumberKind::integer && stored.kind == NumberKind::integer) {
    Count ignored = 0;  // saturation is how a quantised network clips, and no overflow
    const double low = stored.encode(clamp.low, ignored);
    const double high = stored.encode(clamp.high, ignored);
    const double zero = stored.zero;
    for (Count i = 0; i < count; ++i) {
      double value = static_cast<double>(words[i]) + (biases ? biases[i] : 0);
      if (remainders) value += remainders[i];
      if (scales) value = round_to_even(static_cast<float>(value) * scales[i]);
      words[i] = static_cast<Word>(std::min(std::max(value + zero, low), high));
    }
    return;
  }

  for (Count i = 0; i < count; ++i) {
    double value = accumulator.decode(words[i]) + (biases ? accumulator.decode(biases[i]) : 0);
    if (remainders) value += remainders[i];
    if (scales) value *= scales[i];
    words[i] = stored.encode(clamp(value), overflows);
  }
}

}  // namespace systolab
