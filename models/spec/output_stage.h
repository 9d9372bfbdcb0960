// The output stage: what happens to accumulators on their way out of their scratchpad. It adds the
// bias, requantises, and applies any ReLU.
#pragma once

#include <span>
#include <vector>

#include "models/spec/number_format.h"

namespace systolab {

// The numbers of an output stage that differ from one output channel to the next. Each list is
// empty if the layer has no use for it.
struct ChannelValues {
  std::vector<Word> bias;  // in the accumulator's format
  // What is left of a bias that is no whole number of an integer accumulator's steps.
  std::vector<double> bias_remainders;
  // What one step of an integer accumulator is worth in the stored format.
  std::vector<float> multipliers;
};

struct OutputStage {
  NumberFormat accumulator, stored;
  Clamp clamp;
  bool needs_channel_values = false;

  // `words` are of neighbouring channels.
  void apply(std::span<Word> words, const ChannelValues& values, Count first_channel,
             Count& overflows) const;
};

}  // namespace systolab
