#include "sim/compiler/mapping.h"

#include <numeric>

namespace systolab {
namespace {

// Tiles that skip positions evenly, as a strided 1x1 convolution does, load only those they read.
Count step_of(const Slide& slide, Count outputs, Count taps) {
  return std::max<Count>(1,
                         std::gcd(outputs > 1 ? slide.stride : 0, taps > 1 ? slide.dilation : 0));
}

constexpr Count first_loop(Dim dim) {
  return static_cast<Count>(dim == Dim::m ? Loop::batch : Loop::channel);
}

}  // namespace

Sides sides_of(const Box& box, Dim dim) {
  if (dim == Dim::n) return {1, 1, 1, box[Loop::filter]};
  Sides sides;
  std::copy_n(box.items.begin() + first_loop(dim), sides.size(), sides.begin());
  return sides;
}

void set_sides(Box& box, Dim dim, const Sides& sides) {
  if (dim == Dim::n) {
    box[Loop::filter] = sides.back();
  } else {
    std::ranges::copy(sides, box.items.begin() + first_loop(dim));
  }
}

PerDim<Count> tile_counts(const Box& size, const Box& tile) {
  Box counts;
  std::ranges::transform(size.items, tile.items, counts.items.begin(), ceil_div);
  return gemm_shape(counts);
}

Count shares_of(const Box& size, const Box& share) {
  const auto [m, k, n] = tile_counts(size, share).items;
  return ceil_div(size[Loop::group], share[Loop::group]) * m * k * n;
}

Footprint::Footprint(const Slide& slide, Count first_output, Count outputs, Count first_tap,
                     Count taps)
    : step(step_of(slide, outputs, taps)),
      start(first_output * slide.stride + first_tap * slide.dilation - slide.padding) {
  first = start >= 0 ? start : start + round_up(-start, step);
  const Count last =
      std::min(slide.size - 1, start + (outputs - 1) * slide.stride + (taps - 1) * slide.dilation);
  count = last < first ? 0 : (last - first) / step + 1;
}

Count input_tile_elements(const Box& size, const Slides& slides, const Box& tile) {
  Count elements = tile[Loop::group] * tile[Loop::batch] * tile[Loop::channel];
  for (std::size_t axis = 0; axis < slides.size(); ++axis) {
    const Count outputs = tile[position_loops[axis]];
    const Count taps = tile[kernel_loops[axis]];
    Slide slide = slides[axis];
    if (slide.size == 1) continue;
    // Unless there is only one tile, some tile may miss the padding.
    if (outputs < size[position_loops[axis]] || taps < size[kernel_loops[axis]]) slide.padding = 0;
    elements *= Footprint(slide, 0, outputs, 0, taps).count;
  }
  return elements;
}

// Under N:M a tile has whole blocks of inputs, and may start in the middle of one.
Count input_tile_elements(const TilingProblem& problem, Box tile) {
  if (const auto [kept, block] = problem.pattern; kept < block) {
    Count& channels = tile[Loop::channel];
    const bool is_aligned = channels % kept == 0 || channels == problem.size[Loop::channel];
    channels = ceil_div(is_aligned ? channels : channels + kept - 1, kept) * block;
  }
  return input_tile_elements(problem.size, problem.slides, tile);
}

PerOperand<Count> tile_bytes(const TilingProblem& problem, const Box& tile) {
  const auto [m, k, n] = gemm_shape(tile).items;
  const Count groups = tile[Loop::group];
  const Count inputs = problem.input_on_chip ? 0 : input_tile_elements(problem, tile);
  return {{bytes_of(inputs, problem.bits[Operand::input]),
           bytes_of(groups * k * n, problem.bits[Operand::weight]),
           bytes_of(groups * m * n, problem.bits[Operand::output])}};
}

Count passes(Operand operand, const LoopOrder& order, const PerDim<Count>& tiles, Count slots) {
  Count inside = 1;
  for (auto dim = order.rbegin(); *dim != reuse_dim[operand]; ++dim) inside *= tiles[*dim];
  return inside <= slots ? 1 : tiles[reuse_dim[operand]];
}

}  // namespace systolab
