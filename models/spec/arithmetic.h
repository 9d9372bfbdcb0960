// What the PEs do with a layer's words.
#pragma once

#include <span>
#include <vector>

#include "models/spec/number_format.h"

namespace systolab {

struct Arithmetic {
  NumberFormat input, weight, accumulator;
  std::vector<Word> weight_zeros;  // by filter; empty if all have weight.zero

  NumberKind kind() const { return accumulator.kind; }

  // At the array's edges, zero points come off, and integers that meet floats become floats.
  void prepare_inputs(std::span<Word> words) const;
  void prepare_weights(Word* words, Count pitch, Count filters, Count first_filter) const;

  // The product is brought to the accumulator's point, and then added.
  Word fixed_mac(Word sum, Word a, Word b, Count& overflows) const {
    const int shift = input.frac + weight.frac - accumulator.frac;
    Count product = Count{a} * b;
    if (shift > 0) {
      product = accumulator.round_shifted(product, shift);
    } else if (shift < 0) {
      // Only the low 32 bits, the sign and "far too large" matter, and this keeps those.
      constexpr Count limit = Count{1} << 33;
      const Count factor = Count{1} << -shift;
      if (std::abs(product) > limit / factor) {
        product = product % (limit / factor) + (product < 0 ? -limit : limit) / factor;
      }
      product *= factor;
    }
    return accumulator.fit(sum + product, overflows);
  }

  Word mac(Word sum, Word a, Word b, Count& overflows) const {
    if (kind() == NumberKind::fixed) return fixed_mac(sum, a, b, overflows);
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
