#include "sim/compiler/plan/mapping.h"

namespace systolab {

PerOperand<Count> TilingProblem::tile_bytes(const Box& tile) const {
  const auto [m, k, n] = gemm_shape(tile).items;
  const Count groups = tile[Loop::group];
  return {{bytes_of(input_on_chip ? 0 : input_elements(tile), bits[Operand::input]),
           bytes_of(groups * k * n, bits[Operand::weight]),
           bytes_of(groups * m * n, bits[Operand::output])}};
}

Count passes(Operand operand, const LoopOrder& order, const PerDim<Count>& tiles, Count slots) {
  Count inside = 1;
  for (auto dim = order.rbegin(); *dim != reuse_dim[operand]; ++dim) inside *= tiles[*dim];
  return inside <= slots ? 1 : tiles[reuse_dim[operand]];
}

}  // namespace systolab
