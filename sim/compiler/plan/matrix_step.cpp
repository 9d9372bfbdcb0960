#include <numeric>

#include "sim/compiler/plan/convolution_use.h"
#include "sim/compiler/plan/plan.h"

namespace systolab {
namespace {

// Each core's tiles start at its own share of the loops, which need not be a multiple of the tile.
// This is the largest box at whose multiples the tiles of all cores start and end.
Box aligned_tile(const LoweredMatrixOp& op, Box tile) {
  for (const Loop loop : all_loops) {
    const Count share = op.share()[loop];
    if (share < op.size[loop] && share % tile[loop] != 0)
      tile[loop] = std::gcd(std::gcd(tile[loop], share), op.size[loop]);
  }
  return tile;
}

}  // namespace

TilingProblem MatrixStep::problem(const Plan& plan) const {
  TilingProblem problem{
      .size = op.share(),
      .slides = op.slides,
      .channels = op.channels(),
      .bits = {{precision_bits[arithmetic.input.storage], precision_bits[arithmetic.weight.storage],
                precision_bits[arithmetic.accumulator.storage]}},
      .stored_bits = precision_bits[plan.tensors[output].format.storage],
      .input_on_chip = residence.kept_input.has_value(),
      .output_on_chip = residence.keeps_output,
      .output_to_dram = residence.stores_output,
      .may_pack = !op.sparse,
      .cores = op.cores(),
      .live_share = op.sparse ? std::max(op.sparse->live_share, 0.01) : 1};
  for (std::size_t axis = 0; axis < op.slides.size(); ++axis) {  // some share may miss the padding
    if (op.share()[position_loops[axis]] < op.size[position_loops[axis]])
      problem.slides[axis].padding = 0;
  }
  for (const Operand operand : all_operands) {
    const Packing& packing = plan.tensors[op.operands[operand].tensor].packing;
    const int bits = operand == Operand::output ? problem.stored_bits : problem.bits[operand];
    problem.dram_ratio[operand] = packing.bits_each(bits) / (bits + packing.index_bits);
    problem.bits[operand] += packing.index_bits;
    problem.room[operand] = plan.room_for(*this, operand);
  }
  problem.dram_ratio[Operand::input] *=
      static_cast<double>(problem.channels.channels) / static_cast<double>(op.size[Loop::channel]);
  // Inputs on chip need no room, so problems that differ only in that room are the same problem.
  if (problem.input_on_chip)
    problem.room[Operand::input] = std::min<Count>(0, problem.room[Operand::input]);
  return problem;
}

Count MatrixStep::spill_bytes() const {
  const PerDim<Count> tiles = tile_counts(op.share(), mapping.tile);
  const Buffer& sums = buffers[Operand::output];
  const bool spills = passes(Operand::output, mapping.order, tiles, sums.slots) > 1;
  return spills ? tiles[Dim::m] * tiles[Dim::n] * sums.tile_bytes : 0;
}

TileSizes MatrixStep::tile_sizes(const Plan& plan) const {
  TileSizes sizes{problem(plan).tile_bytes(mapping.tile)};
  const PerDim<Count> tiles = tile_counts(op.share(), mapping.tile);
  const Count computes = count_tiles(op.share(), mapping.tile);
  for (const Operand operand : all_operands)
    sizes.counts[operand] = computes / tiles[reuse_dim[operand]];
  return sizes;
}

void MatrixStep::visit_uses(const UseVisitor& visit) const {
  const Box tile = aligned_tile(op, mapping.tile);
  const auto use = [&](Operand operand, const Box& size, const Box& part) {
    return convolution_use(operand, op.operands[operand], size, op.slides, part);
  };
  Box input_size = op.size;
  Box input_tile = tile;
  input_size[Loop::channel] = op.channels().channels;
  input_tile[Loop::channel] =
      op.channels().common_step(tile[Loop::channel], op.size[Loop::channel]);
  visit(op.operands[Operand::input].tensor, use(Operand::input, input_size, input_tile),
        residence.kept_input.has_value());
  visit(op.operands[Operand::weight].tensor, use(Operand::weight, op.size, tile), false);
  visit_output(use(Operand::output, op.size, tile), visit);
}

}  // namespace systolab
