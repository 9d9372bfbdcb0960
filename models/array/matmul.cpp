#include "models/array/matmul.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/array/matmul.cpp"
#include <hwy/foreach_target.h>  // compiles this file again for each instruction set
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace systolab::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Four rows by two vectors of sums stay in registers while k goes by.
constexpr Count block_rows = 4;
constexpr hn::CappedTag<Word, 16> words;

// `panel` holds two vectors of weights for each k; `sums` gets two vectors for each row.
template <class Number>
void multiply_block(const std::array<const Word*, block_rows>& rows, const Word* panel, Count depth,
                    Word* sums) {
  constexpr hn::CappedTag<Number, 16> tag;
  const auto lanes = static_cast<Count>(hn::Lanes(tag));
  auto low0 = hn::Zero(tag), low1 = low0, low2 = low0, low3 = low0;
  auto high0 = low0, high1 = low0, high2 = low0, high3 = low0;
  for (Count k = 0; k < depth; ++k, panel += 2 * lanes) {
    const auto low_weights = hn::BitCast(tag, hn::LoadU(words, panel));
    const auto high_weights = hn::BitCast(tag, hn::LoadU(words, panel + lanes));
    const auto add = [&](const Word* row, auto& low, auto& high) HWY_ATTR {
      const auto input = hn::BitCast(tag, hn::Set(words, row[k]));
      low = hn::Add(low, hn::Mul(input, low_weights));
      high = hn::Add(high, hn::Mul(input, high_weights));
    };
    add(rows[0], low0, high0);
    add(rows[1], low1, high1);
    add(rows[2], low2, high2);
    add(rows[3], low3, high3);
  }
  const auto store = [&](auto low, auto high) HWY_ATTR {
    hn::StoreU(hn::BitCast(words, low), words, sums);
    hn::StoreU(hn::BitCast(words, high), words, sums + lanes);
    sums += 2 * lanes;
  };
  store(low0, high0);
  store(low1, high1);
  store(low2, high2);
  store(low3, high3);
}

Count multiply_fixed_block(const Arithmetic& arithmetic,
                           const std::array<const Word*, block_rows>& rows, Count count,
                           const Word* panel, Count depth, Matrix& sums) {
  std::ranges::fill(sums.words, 0);
  const FixedMac mac = arithmetic.fixed_mac();
  const Count cols = sums.cols;
  Count overflows = 0;
  for (Count k = 0; k < depth; ++k, panel += sums.cols) {
    for (Count i = 0; i < count; ++i) {
      Word* sum = sums.row(i);
      const Word input = rows[i][k];
      for (Count col = 0; col < cols; ++col) sum[col] = mac(sum[col], input, panel[col], overflows);
    }
  }
  return overflows;
}

Count multiply_panels(const Arithmetic& arithmetic, Count depth, const Matrix& inputs,
                      const Matrix& weights, Matrix& outputs) {
  const NumberKind kind = arithmetic.kind();
  if (kind == NumberKind::integer) depth = weights.rows;  // sums that wrap around have no order
  const auto width = static_cast<Count>(2 * hn::Lanes(words));
  Matrix panel(weights.rows, width);
  Matrix sums(block_rows, width);
  Count overflows = 0;
  for (Count col = 0; col < weights.cols; col += width) {
    const Count cols = std::min(width, weights.cols - col);
    for (Count k = 0; k < weights.rows; ++k) {
      std::fill_n(std::copy_n(weights.row(k) + col, cols, panel.row(k)), width - cols, 0);
    }
    for (Count row = 0; row < inputs.rows; row += block_rows) {
      const Count count = std::min(block_rows, inputs.rows - row);
      for (Count k = 0; k < weights.rows; k += depth) {
        const Count products = std::min(depth, weights.rows - k);
        std::array<const Word*, block_rows> rows{};
        for (Count i = 0; i < block_rows; ++i)
          rows[i] = inputs.row(row + std::min(i, count - 1)) + k;
        if (kind == NumberKind::integer) {
          multiply_block<Word>(rows, panel.row(k), products, sums.row(0));
        } else if (kind == NumberKind::floating) {
          multiply_block<float>(rows, panel.row(k), products, sums.row(0));
        } else {
          overflows += multiply_fixed_block(arithmetic, rows, count, panel.row(k), products, sums);
        }
        for (Count i = 0; i < count; ++i) {
          arithmetic.add_to(outputs.row(row + i) + col, sums.row(i), cols, overflows);
        }
      }
    }
  }
  return overflows;
}

}  // namespace systolab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "models/dataflow/dispatch.h"

namespace systolab {

Count multiply_add(const Arithmetic& arithmetic, Count depth, const Matrix& inputs,
                   const Matrix& weights, Matrix& outputs) {
  static const auto kernel = SYSTOLAB_BEST_KERNEL(multiply_panels);
  return kernel(arithmetic, depth, inputs, weights, outputs);
}

}  // namespace systolab
#endif
