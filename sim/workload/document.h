// The YAML behind the key `workload`: a map with a `name` or with `layers`, and perhaps `params`.
#pragma once

#include "sim/input/node.h"

namespace systolab {

// Whether it names an ONNX model, which has no such document. A SCALE-Sim topology has one.
bool is_imported(const Node& workload);

// The document with the layers, and with the workload's `params` in place of its own.
Node workload_document(const Node& workload);

// Fails at `value` unless `declared` has the parameter `name`.
void require_parameter(const Node& declared, const std::string& name, const Node& value);

}  // namespace systolab
