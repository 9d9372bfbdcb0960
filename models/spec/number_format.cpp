#include "models/spec/number_format.h"

namespace systolab {
namespace {

double round_as(Rounding rounding, double value) {
  switch (rounding) {
    case Rounding::nearest_even: return std::nearbyint(value);
    case Rounding::nearest_up: return std::floor(value + 0.5);
    case Rounding::down: return std::floor(value);
    default: return std::trunc(value);
  }
}

}  // namespace

Word NumberFormat::encode(double value, Count& overflows) const {
  if (kind == NumberKind::floating) return std::bit_cast<Word>(static_cast<float>(value));
  if (kind == NumberKind::fixed) {
    value = std::ldexp(value, frac);
  } else if (scale != 1) {
    value = static_cast<float>(value) / scale;
  }
  constexpr double far_out = 0x1p62;
  const double whole =
      std::isnan(value) ? 0 : std::clamp(round_as(rounding, value), -far_out, far_out);
  return fit(static_cast<Count>(whole) + zero, overflows);
}

}  // namespace systolab
