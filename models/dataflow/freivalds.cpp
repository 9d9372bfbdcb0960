#include "models/dataflow/freivalds.h"

namespace systolab {
namespace {

using Vector = std::vector<std::uint32_t>;

Vector times(const Matrix& matrix, const Vector& vector) {
  Vector result(matrix.rows);
  for (Count r = 0; r < matrix.rows; ++r) {
    const Word* row = matrix.row(r);
    std::uint32_t sum = 0;
    for (Count c = 0; c < matrix.cols; ++c) sum += static_cast<std::uint32_t>(row[c]) * vector[c];
    result[r] = sum;
  }
  return result;
}

Vector transposed_times(const Matrix& matrix, const Vector& vector) {
  Vector result(matrix.cols);
  for (Count r = 0; r < matrix.rows; ++r) {
    const Word* row = matrix.row(r);
    const std::uint32_t factor = vector[r];
    for (Count c = 0; c < matrix.cols; ++c)
      result[c] += static_cast<std::uint32_t>(row[c]) * factor;
  }
  return result;
}

}  // namespace

Matrix SeededValues::draw(Count rows, Count cols, Precision precision) {
  Matrix matrix(rows, cols);
  std::vector<std::uint32_t> bits(ceil_div(rows * cols * precision_bits[precision], 32));
  std::ranges::generate(bits, std::ref(random_));
  unpack(precision, reinterpret_cast<const std::byte*>(bits.data()), 0, rows * cols, matrix.row(0));
  return matrix;
}

bool SeededValues::is_product(const Matrix& left, bool left_transposed, const Matrix& right,
                              const Matrix& product) {
  Vector probe(right.cols);
  for (std::uint32_t& factor : probe) factor = random_() | 1;  // odd, so no error vanishes
  const Vector inner = times(right, probe);
  return times(product, probe) ==
         (left_transposed ? transposed_times(left, inner) : times(left, inner));
}

}  // namespace systolab
