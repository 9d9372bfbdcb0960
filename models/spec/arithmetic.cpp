#include "models/spec/arithmetic.h"

#include <tuple>

namespace systolab {
namespace {

Word as_float(const NumberFormat& format, Word word) {
  return std::bit_cast<Word>(static_cast<float>(format.decode(word)));
}

}  // namespace

FixedMac::FixedMac(const NumberFormat& accumulator, int shift)
    : down_(std::max(shift, 0)),
      up_(std::max(-shift, 0)),
      far_(Count{1} << (34 - up_)),
      high_(accumulator.high()),
      spare_(64 - accumulator.bits),
      wraps_(accumulator.wraps ? -1 : 0) {
  const Count half = Count{1} << down_ >> 1;
  if (half == 0) return;
  if (accumulator.rounding == Rounding::nearest_even)
    std::tie(half_, odd_) = std::pair(half - 1, 1);
  if (accumulator.rounding == Rounding::nearest_up) half_ = half;
  if (accumulator.rounding == Rounding::toward_zero) negative_ = 2 * half - 1;
}

void Arithmetic::prepare_inputs(std::span<Word> words) const {
  if (kind() == NumberKind::floating && input.kind != kind()) {
    for (Word& word : words) word = as_float(input, word);
  } else if (const Word zero = input.zero; zero != 0) {
    for (Word& word : words) word -= zero;
  }
}

void Arithmetic::prepare_weights(Word* words, Count pitch, Count filters,
                                 Count first_filter) const {
  if (kind() == NumberKind::floating && weight.kind != kind()) {
    for (Count i = 0; i < filters; ++i) words[i * pitch] = as_float(weight, words[i * pitch]);
  } else if (!weight_zeros.empty()) {
    for (Count i = 0; i < filters; ++i) words[i * pitch] -= weight_zeros[first_filter + i];
  } else if (weight.zero != 0) {
    for (Count i = 0; i < filters; ++i) words[i * pitch] -= weight.zero;
  }
}

}  // namespace systolab
