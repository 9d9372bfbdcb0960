#include "models/spec/strided.h"

#include <cstring>

namespace systolab {
namespace {

Count product_of_counts(const Strides& dims) {
  Count product = 1;
  for (const Stride& dim : dims) product *= dim.count;
  return product;
}

}  // namespace

Count Strided::elements() const { return product_of_counts(dims); }

Runs::Runs(const Strided& strided) {
  const int bits = precision_bits[strided.precision];
  first = strided.address * 8 + strided.first * bits;
  length = bits;
  for (const Stride& dim : strided.dims) {
    if (dim.count == 1) continue;
    const Stride next{dim.count, dim.step * bits};
    if (!dims.empty() && dims.back().step == next.count * next.step) {
      dims.back() = {dims.back().count * next.count, next.step};
    } else {
      dims.push_back(next);
    }
  }
  if (!dims.empty() && dims.back().step == bits) {
    length *= dims.back().count;
    dims.pop_back();
  }
}

Count Runs::count() const { return product_of_counts(dims); }

Count Runs::start_of(Count run) const {
  Count start = first;
  for (auto dim = dims.rbegin(); dim != dims.rend(); ++dim) {
    start += run % dim->count * dim->step;
    run /= dim->count;
  }
  return start;
}

void gather(const Runs& runs, const std::byte* memory, std::byte* packed) {
  Count done = 0;
  for_each_offset({runs.dims.data(), runs.dims.size()}, runs.first, [&](Count start) {
    copy_bits(memory, start, packed, done, runs.length);
    done += runs.length;
  });
}

void scatter(const Runs& runs, const std::byte* packed, std::byte* memory) {
  Count done = 0;
  for_each_offset({runs.dims.data(), runs.dims.size()}, runs.first, [&](Count start) {
    copy_bits(packed, done, memory, start, runs.length);
    done += runs.length;
  });
}

void copy_bits(const std::byte* from, Count from_bit, std::byte* to, Count to_bit, Count bits) {
  if ((from_bit | to_bit | bits) % 8 == 0) {
    std::memcpy(to + to_bit / 8, from + from_bit / 8, bits / 8);
    return;
  }
  for (Count i = 0; i < bits / 4; ++i) {
    Word nibble = 0;
    unpack(Precision::int4, from, from_bit / 4 + i, 1, &nibble);
    pack(Precision::int4, &nibble, 1, 1, to, to_bit / 4 + i);
  }
}

}  // namespace systolab
