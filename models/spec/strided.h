// A strided descriptor: the elements of one tile, wherever they lie in a memory.
#pragma once

#include <boost/container/static_vector.hpp>
#include <span>

#include "models/spec/precision.h"

namespace systolab {

struct Stride {
  Count count = 1;
  Count step = 0;
};
using Strides = boost::container::static_vector<Stride, 8>;  // outermost first

struct Strided {
  Count address = 0;  // of the tensor, in bytes; all else is in elements
  Precision precision = Precision::int8;
  Count first = 0;
  Strides dims;

  static Strided dense(Count address, Precision precision, Count elements, Count first = 0) {
    return {address, precision, first, {{elements, 1}}};
  }
  Count elements() const;
  Count bytes() const { return bytes_of(elements(), precision_bits[precision]); }
};

// The same elements as unbroken runs. In bits, because two int4 elements share a byte.
struct Runs {
  Count first = 0;
  Count length = 0;
  Strides dims;

  explicit Runs(const Strided& strided);
  Count count() const;
  Count start_of(Count run) const;
  Count bytes() const { return ceil_div(count() * length, 8); }
  Count end_byte() const { return ceil_div(start_of(count() - 1) + length, 8); }
};

// Calls `visit` with every offset that `dims` reach from `first`, in order.
template <class Visit>
void for_each_offset(std::span<const Stride> dims, Count first, const Visit& visit) {
  if (dims.empty()) return visit(first);
  for (Count i = 0; i < dims[0].count; ++i) {
    for_each_offset(dims.subspan(1), first + i * dims[0].step, visit);
  }
}

// Copy between the runs in `memory` and the same elements packed end to end.
void gather(const Runs& runs, const std::byte* memory, std::byte* packed);
void scatter(const Runs& runs, const std::byte* packed, std::byte* memory);

void copy_bits(const std::byte* from, Count from_bit, std::byte* to, Count to_bit, Count bits);

}  // namespace systolab
