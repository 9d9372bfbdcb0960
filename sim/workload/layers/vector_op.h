// What every layer for the vector unit is made of.
#pragma once

#include "sim/workload/builder.h"

namespace systolab {

// A view with the output's rank, and how each of its axes is read.
struct VectorInput {
  View view;
  std::vector<IndexMap> maps;
};

// An input that is read at the output's own position, broadcast as NumPy does.
VectorInput aligned_input(const View& view, const Shape& shape);

// `fill` lists the taps of each of `outputs` positions.
IndexMap tap_map(Count size, Count outputs,
                 const std::function<void(Count, std::vector<IndexMap::Tap>&)>& fill);

// Tiles are cut from the outermost axis in, so `innermost`, if there is one, is moved last: a tile
// then holds all of an image's channels, as the GEMMs around it like.
VectorOp make_vector_op(VectorFunction function, const std::vector<VectorInput>& inputs,
                        const View& output, int innermost, Clamp clamp = {});
void add_vector_op(Builder& builder, VectorFunction function,
                   const std::vector<VectorInput>& inputs, const View& output, int innermost,
                   Clamp clamp = {});

}  // namespace systolab
