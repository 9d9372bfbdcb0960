#include "models/spec/sparsity.h"

#include <cmath>

namespace systolab {

// A run-length entry covers 1 + z + ... + z^31 elements on average, where z is the share of zeros.
Zeros::Zeros(double density)
    : elements_(1),
      non_zeros_(density),
      entries_(density > 0 ? density / (1 - std::pow(1 - density, 1 << run_bits))
                           : 1.0 / (1 << run_bits)) {}

Packing Zeros::packing(Codec codec, int bits) const {
  if (codec == Codec::none || elements_ == 0) return {};
  const double entries = entries_ / elements_;
  const Packing coded = codec == Codec::bitmap ? Packing{density(), 1, 0, true}
                                               : Packing{entries, entries * run_bits, 0, true};
  return coded.bits_each(bits) < bits ? coded : Packing{};
}

}  // namespace systolab
