// A graph's inputs: which of them are weights that were left out, and what their shapes are.
#pragma once

#include <set>

#include "sim/input/node.h"
#include "sim/workload/onnx/model.h"

namespace systolab::onnx_import {

// A model that was exported without its weights lists them as inputs, after the real ones.
std::set<std::string> absent_weights(const Graph& graph);

// The batch dimension is 1, because the key `batch` multiplies the whole network. `parameters`,
// which may be null, give the other symbolic ones.
Shape shape_of(const Declaration& input, const Node* parameters);

// Fails at a parameter that no input has as a dimension.
void check_parameters(const Graph& graph, const Node* parameters);

}  // namespace systolab::onnx_import
