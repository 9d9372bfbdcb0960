#include "sim/compiler/graph/tiles.h"

namespace systolab {
namespace {

constexpr Count first_loop(Dim dim) {
  return static_cast<Count>(dim == Dim::m ? Loop::outer_m : Loop::channel);
}

}  // namespace

Count Tile::elements(Operand operand) const {
  GemmShape shape = gemm_shape(extent);
  shape[reuse_dim[operand]] = extent[Loop::group];
  return shape[Dim::m] * shape[Dim::k] * shape[Dim::n];
}

bool indexes(Loop loop, Operand operand) {
  const Dim dim = loop == Loop::filter ? Dim::n : loop >= Loop::channel ? Dim::k : Dim::m;
  return loop == Loop::group || dim != reuse_dim[operand];
}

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

Count count_tiles(const Box& size, const Box& tile) {
  const auto [m, k, n] = tile_counts(size, tile).items;
  return ceil_div(size[Loop::group], tile[Loop::group]) * m * k * n;
}

}  // namespace systolab
