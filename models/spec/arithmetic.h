// What the PEs do with a layer's words.
#pragma once

#include <span>
#include <vector>

#include "models/spec/number_format.h"

namespace systolab {

// The product is brought to the accumulator's point, and then added. The formats are turned into
// masks beforehand, so that a loop of these has no branches and compiles to vector instructions.
class FixedMac {
 public:
  FixedMac(const NumberFormat& accumulator, int shift);

  Word operator()(Word sum, Word a, Word b, Count& overflows) const {
    const Count product = Count{a} * b;
    const Count rounded =
        (product + half_ + (product >> down_ & odd_) + (product >> 63 & negative_)) >> down_;
    const Count exact = sum + (std::min(std::max(rounded, -far_), far_) << up_);
    const Count saturated = std::min(std::max(exact, -high_ - 1), high_);
    overflows += saturated != exact ? 1 : 0;
    const Count wrapped =
        static_cast<Count>((sum + (static_cast<std::uint64_t>(rounded) << up_)) << spare_) >>
        spare_;
    return static_cast<Word>((wrapped & wraps_) | (saturated & ~wraps_));
  }

 private:
  Count down_, up_;
  Count half_ = 0, odd_ = 0,
        negative_ = 0;  // what rounding adds always, to odd results, and below zero
  Count far_;           // a product beyond this overflows whatever the sum
  Count high_, spare_, wraps_;
};

struct Arithmetic {
  NumberFormat input, weight, accumulator;
  std::vector<Word> weight_zeros;  // by filter; empty if all have weight.zero

  NumberKind kind() const { return accumulator.kind; }

  // At the array's edges, zero points come off, and integers that meet floats become floats.
  void prepare_inputs(std::span<Word> words) const;
  void prepare_weights(Word* words, Count pitch, Count filters, Count first_filter) const;

  FixedMac fixed_mac() const { return {accumulator, input.frac + weight.frac - accumulator.frac}; }

  Word mac(Word sum, Word a, Word b, Count& overflows) const {
    if (kind() == NumberKind::fixed) return fixed_mac()(sum, a, b, overflows);
    if (kind() == NumberKind::integer) return static_cast<Word>(sum + Count{a} * b);
    return std::bit_cast<Word>(std::bit_cast<float>(sum) +
                               std::bit_cast<float>(a) * std::bit_cast<float>(b));
  }

  // Adds a word of partial sums to those in the output scratchpad.
  void add_to(Word* sums, const Word* partial, Count lanes, Count& overflows) const {
    if (kind() == NumberKind::integer) {
      for (Count i = 0; i < lanes; ++i) sums[i] = static_cast<Word>(Count{sums[i]} + partial[i]);
    } else if (kind() == NumberKind::floating) {
      for (Count i = 0; i < lanes; ++i) {
        sums[i] =
            std::bit_cast<Word>(std::bit_cast<float>(sums[i]) + std::bit_cast<float>(partial[i]));
      }
    } else {
      for (Count i = 0; i < lanes; ++i)
        sums[i] = accumulator.fit(Count{sums[i]} + partial[i], overflows);
    }
  }
};

}  // namespace systolab
