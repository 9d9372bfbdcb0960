#include "models/memory/output_path.h"

#include <stdexcept>

namespace systolab {

std::vector<std::byte> through_output_stage(const Readout& tile, const std::byte* sums,
                                            Precision stored, Count& overflows) {
  static const ChannelValues none;
  if (tile.values == nullptr && tile.stage->needs_channel_values)
    throw std::logic_error(
        "the commands lack a bias or a scale; give their CommandStream the Host's values()");
  const ChannelValues& values = tile.values != nullptr ? *tile.values : none;

  const Strided& from = tile.elements;
  std::vector<Word> words(from.elements());
  unpack(from.precision, sums, 0, from.elements(), words.data());
  Word* word = words.data();
  const Runs runs(from);
  const int bits = precision_bits[from.precision];
  for_each_offset({runs.dims.data(), runs.dims.size()}, from.first * bits, [&](Count start) {
    Count channel = start / bits % tile.channels;  // the slot holds [position][channel]
    for (Count left = runs.length / bits; left > 0; channel = 0) {
      const Count count = std::min(left, tile.channels - channel);
      tile.stage->apply({word, word + count}, values, tile.first_channel + channel, overflows);
      word += count;
      left -= count;
    }
  });
  std::vector<std::byte> outputs(bytes_of(from.elements(), precision_bits[stored]));
  pack(stored, words.data(), 1, from.elements(), outputs.data(), 0);
  return outputs;
}

}  // namespace systolab
