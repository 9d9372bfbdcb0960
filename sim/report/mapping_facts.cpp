#include "sim/report/mapping_facts.h"

#include "models/dataflow/array_model.h"

namespace systolab {

MappingFacts::MappingFacts(const MatrixStep& step) {
  const LoweredMatrixOp& op = step.op;
  const Box& size = op.share();
  if (op.core_share) cores = op.cores();
  split = tile_counts(op.size, size);
  const Mapping& mapping = step.mapping;
  dataflow = mapping.dataflow->name();
  for (const Dim dim : mapping.order) order += dim_names[dim];
  tile = gemm_shape(mapping.tile);
  tiles = tile_counts(size, mapping.tile);
  for (const Dim dim : all_dims) {
    const Sides whole = sides_of(op.size, dim);
    const Sides part = sides_of(mapping.tile, dim);
    const auto unused =
        std::find_if(whole.begin() + 1, whole.end(), [](Count side) { return side > 1; }) -
        whole.begin();
    sides[dim] = {dim == Dim::n ? tile[dim] : part[0]};
    if (dim != Dim::n) sides[dim].insert(sides[dim].end(), part.begin() + unused, part.end());
  }
  tile_groups = mapping.tile[Loop::group];
  group_tiles = ceil_div(size[Loop::group], tile_groups);
  pack = mapping.pack;
  for (const Operand operand : all_operands) slots[operand] = step.buffers[operand].slots;
  input_on_chip = step.residence.kept_input.has_value();
  output_on_chip = step.residence.keeps_output;
}

}  // namespace systolab
