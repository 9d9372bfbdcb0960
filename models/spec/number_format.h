// What the words of a tensor mean.
#pragma once

#include <bit>
#include <cmath>
#include <limits>

#include "models/spec/precision.h"

namespace systolab {

enum class NumberKind : std::uint8_t {
  integer,  // (word - zero) * scale, in the float32 arithmetic of ONNX's quantised operators
  fixed,    // word * 2^-frac
  floating
};
enum class Rounding : std::uint8_t { nearest_even, nearest_up, down, toward_zero };

struct NumberFormat {
  Precision storage = Precision::int32;
  NumberKind kind = NumberKind::integer;
  int bits = 32;  // of the value, which may be fewer than its storage has
  float scale = 1;
  Word zero = 0;
  Word offset = 0;  // unsigned values are held as signed ones, less this
  int frac = 0;
  Rounding rounding = Rounding::nearest_even;
  bool wraps = false;  // rather than saturates
  // The type that an imported model gives the values. Floats are rounded to it, and an int32 that
  // does not fit is an overflow.
  Precision value_type = Precision::fp32;

  Count high() const { return (Count{1} << (bits - 1)) - 1; }
  Count low() const { return -high() - 1; }

  double decode(Word word) const {
    if (kind == NumberKind::floating) return std::bit_cast<float>(word);
    if (kind == NumberKind::fixed) return std::ldexp(word, -frac);
    return scale == 1 ? word - zero : static_cast<double>(static_cast<float>(word - zero) * scale);
  }
  Word encode(double value, Count& overflows) const;
  // Whether a value that does not fit is an overflow. In a quantised network it is not, since that
  // saturates on purpose.
  bool counts_overflows() const {
    return kind == NumberKind::fixed || value_type == Precision::int32;
  }

  // Brings a whole number into range.
  Word fit(Count value, Count& overflows) const {
    const Count saturated = std::clamp(value, low(), high());
    overflows += saturated != value ? 1 : 0;
    return static_cast<Word>(wraps ? value << (64 - bits) >> (64 - bits) : saturated);
  }

  bool operator==(const NumberFormat&) const = default;
};

// The nearest value that a float type has. An integer type leaves it as it is.
double round_to(Precision type, double value);

// A ReLU or a clip, in real values.
struct Clamp {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();

  double operator()(double value) const { return std::min(std::max(value, low), high); }
  bool operator==(const Clamp&) const = default;
};

}  // namespace systolab
