// Seeded operands, and a quick check of their product, for a register-level run without values.
#pragma once

#include <boost/random/taus88.hpp>

#include "models/dataflow/matrix.h"

namespace systolab {

class SeededValues {
 public:
  // Values that span the range of `precision`.
  Matrix draw(Count rows, Count cols, Precision precision);

  // Freivalds' test, modulo 2^32: is `product` equal to `left` x `right`? With `left_transposed`,
  // `left` holds the transpose. One wrong element is always caught.
  bool is_product(const Matrix& left, bool left_transposed, const Matrix& right,
                  const Matrix& product);

 private:
  boost::random::taus88 random_;  // several times as quick as a Mersenne twister
};

}  // namespace systolab
