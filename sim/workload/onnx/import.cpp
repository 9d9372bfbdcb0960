#include "sim/workload/onnx/import.h"
namespace systolab {
std::vector<std::pair<std::string_view, std::string_view>> onnx_operators() { return {}; }
}  // namespace systolab
