#include "sim/workload/yaml/kernel.h"

namespace systolab {
namespace {

constexpr Count largest = Count{1} << 30;

void read_padding(const Node& node, const View& input, Kernel& kernel) {
  if (node.is_scalar() && !node.text.empty() &&
      std::isalpha(static_cast<unsigned char>(node.text[0])) != 0) {
    if (node.as_choice({"same", "valid"}) == 1) return;
    for (std::size_t axis = 0; axis < kernel.size(); ++axis)
      kernel[axis].pad_same(input.shape[axis + 2]);
    return;
  }
  if (node.is_list() && node.items.size() != kernel.size()) {
    node.fail(
        "give one number, or {}: one for each axis, where a pair such as [0, 1] pads before and "
        "after unevenly",
        kernel.size());
  }
  for (std::size_t axis = 0; axis < kernel.size(); ++axis) {
    const Shape sides = per_axis(node.is_list() ? node.items[axis] : node, 2, 0);
    kernel[axis].pad_before = sides[0];
    kernel[axis].pad_after = sides[1];
  }
}

}  // namespace

Shape per_axis(const Node& node, std::size_t axes, Count least) {
  if (!node.is_list()) return Shape(axes, node.as_integer(least, largest));
  if (node.items.size() != axes)
    node.fail("{} numbers are given for {} axes; give one number, or {}", node.items.size(), axes,
              axes);
  Shape sizes;
  for (const Node& item : node.items) sizes.push_back(item.as_integer(least, largest));
  return sizes;
}

Kernel read_kernel(const Node& layer, const View& input, bool is_pooling) {
  if (input.shape.size() < 3 || input.shape.size() > 5) {
    layer.fail(
        "its input has shape {}, which is not an image; give `input: {{height, width, channels}}`, "
        "or reshape it first",
        shape_text(input.shape));
  }
  Kernel kernel(input.shape.size() - 2);
  const auto read = [&](const Node* node, Count KernelAxis::*field) {
    if (node == nullptr) return;
    const Shape sizes = per_axis(*node, kernel.size(), 1);
    for (std::size_t axis = 0; axis < kernel.size(); ++axis) kernel[axis].*field = sizes[axis];
  };
  read(&layer.at("kernel"), &KernelAxis::size);
  if (is_pooling) read(layer.find("kernel"), &KernelAxis::stride);
  read(layer.find("stride"), &KernelAxis::stride);
  read(layer.find("dilation"), &KernelAxis::dilation);
  if (const Node* padding = layer.find("padding")) read_padding(*padding, input, kernel);
  return kernel;
}

}  // namespace systolab
