// How zeros are left out: of the array's work, and of transfers (docs/sparsity.md).
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "models/spec/count.h"

namespace systolab {

// N:M: of each `block` neighbouring channels, a filter has weights for at most `kept`.
struct Pattern {
  Count kept = 1, block = 1;

  bool is_sparse() const { return kept < block; }
  int index_bits() const {
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(block - 1)));
  }
  Count kept_of(Count channels) const {
    return channels / block * kept + std::min(channels % block, kept);
  }
  auto operator<=>(const Pattern&) const = default;
};

// What is left of one Compute's GEMMs.
struct SparseTile {
  // Some columns of one group's GEMM, and the rows of K in which those have weights.
  struct Part {
    Count group = 0, first_col = 0, cols = 0;
    Count depth = 0;
    std::vector<Count> rows;  // only with values
  };

  Pattern pattern;
  Count channels = 0;  // that are kept, for each tap; the address generator has their whole blocks
  Count phase = 0;     // the place of the first among its block's
  std::vector<Part> parts;
  std::vector<std::uint8_t>
      indices;  // of each weight in its block, in the slot's order; only with values
};

// How a tensor goes to and from DRAM. All of its tiles shrink alike.
struct Packing {
  double values = 1;         // the share of the elements that is sent
  double metadata_bits = 0;  // for each element, sent or not
  int index_bits = 0;        // that a scratchpad holds beside each element
  bool is_coded = false;     // the DMA's codec works on it

  bool is_plain() const { return values == 1 && metadata_bits == 0; }
  double bits_each(int bits) const { return values * bits + metadata_bits; }
};

enum class Codec : std::uint8_t { none, bitmap, run_length };

// The zeros of a sequence, as the codecs see them. Under run_length each entry is a value and the
// count of the zeros before it, so a run that is too long for the count takes a zero as a value.
class Zeros {
 public:
  static constexpr int run_bits = 5;

  Zeros() = default;
  // Zeros that fall at random.
  explicit Zeros(double density);

  void add(bool is_zero) {
    ++elements_;
    non_zeros_ += is_zero ? 0 : 1;
    if (is_zero && ++run_ < 1 << run_bits) return;
    ++entries_;
    run_ = 0;
  }
  double density() const { return elements_ > 0 ? non_zeros_ / elements_ : 1; }
  // Plain, unless the codec makes elements of this width smaller.
  Packing packing(Codec codec, int bits) const;

 private:
  double elements_ = 0, non_zeros_ = 0, entries_ = 0;
  int run_ = 0;
};

}  // namespace systolab
