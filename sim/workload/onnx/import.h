// Reads an ONNX model (docs/onnx.md).
#pragma once

#include "sim/input/node.h"
#include "sim/workload/network.h"

namespace systolab {

// `parameters` give the sizes of symbolic dimensions, and may be null.
Network import_onnx(const std::filesystem::path& file, const Node* parameters,
                    bool skip_unsupported);

// Each known operator, and where it runs.
std::vector<std::pair<std::string_view, std::string_view>> onnx_operators();

}  // namespace systolab
