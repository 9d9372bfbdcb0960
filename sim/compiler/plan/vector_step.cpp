#include <numeric>

#include "sim/compiler/plan/steps.h"

namespace systolab {
namespace {

VectorStep::Reads reads_along(const IndexMap& map, Count outputs, Count tile) {
  if (map.kind == IndexMap::Kind::same) return {tile, static_cast<double>(outputs)};
  if (map.kind != IndexMap::Kind::taps)
    return {map.size, static_cast<double>(map.size * ceil_div(outputs, tile))};
  VectorStep::Reads reads{0, 0};
  for (Count first = 0; first < outputs; first += tile) {
    const Count count = map.span(first, std::min(tile, outputs - first)).count;
    reads = {std::max(reads.most, count), reads.total + static_cast<double>(count)};
  }
  return reads;
}

}  // namespace

VectorStep::Reads VectorStep::reads(std::size_t input, const Coordinates& tile_size) const {
  Reads all;
  for (std::size_t axis = 0; axis < tile_size.size(); ++axis) {
    const Reads along = reads_along(op.inputs[input].maps[axis], op.size[axis], tile_size[axis]);
    all = {all.most * along.most, all.total * along.total};
  }
  return all;
}

int VectorStep::slot_bits(std::size_t input) const {
  return residence.kept_input == inputs[input]
             ? 0
             : precision_bits[program.inputs[input].format.storage];
}

Count VectorStep::input_tile_bytes(std::size_t input) const {
  return slot_bits(input) > 0 ? bytes_of(reads(input, tile).most, slot_bits(input)) : 0;
}

// The inputs lie side by side in each slot.
TileSizes VectorStep::tile_sizes(const Plan& /*plan*/) const {
  TileSizes sizes;
  for (std::size_t input = 0; input < inputs.size(); ++input)
    sizes.bytes[Operand::input] += input_tile_bytes(input);
  sizes.bytes[Operand::output] =
      bytes_of(std::accumulate(tile.begin(), tile.end(), Count{1}, std::multiplies{}),
               precision_bits[program.output.storage]);
  if (tile == op.size) sizes.counts = {{1, 1, 1}};
  return sizes;
}

void VectorStep::visit_uses(const UseVisitor& visit) const {
  for (const auto& [access, maps] : op.inputs) {
    TensorUse use{access.offset, {}};
    for (std::size_t axis = 0; axis < tile.size(); ++axis) {
      const IndexMap& map = maps[axis];
      use.axes.push_back({map.size, access.strides[axis],
                          std::max<Count>(1, map.span(0, tile[axis]).count),
                          map.kind != IndexMap::Kind::taps});
    }
    visit(access.tensor, use, residence.kept_input == access.tensor);
  }
  TensorUse use{op.output.offset, {}};
  for (std::size_t axis = 0; axis < tile.size(); ++axis)
    use.axes.push_back({op.size[axis], op.output.strides[axis], tile[axis], true});
  visit_output(use, visit);
}

}  // namespace systolab
