#include "sim/workload/layers/resize.h"

#include "sim/workload/layers/movement.h"
#include "sim/workload/layers/vector_op.h"

namespace systolab {
namespace {

// Where in the input an output position lies. Frameworks work this out in float, and a position
// just below a whole number picks another pixel than one on it.
float source_of(const std::string& rule, float output, float scale, float inputs, float outputs) {
  if (rule == "asymmetric") return output / scale;
  if (rule == "align_corners") return outputs > 1 ? output * (inputs - 1) / (outputs - 1) : 0;
  if (rule == "tf_half_pixel_for_nn") return (output + 0.5F) / scale;
  if (rule == "pytorch_half_pixel" && outputs <= 1) return 0;
  if (rule == "half_pixel" || rule == "pytorch_half_pixel") return (output + 0.5F) / scale - 0.5F;
  throw InputError("the coordinate rule `{}` is not supported", rule);
}

double nearest_to(const std::string& rule, double position) {
  if (rule == "floor") return std::floor(position);
  if (rule == "ceil") return std::ceil(position);
  return rule == "round_prefer_ceil" ? std::floor(position + 0.5) : std::ceil(position - 0.5);
}

// Keys' cubic kernel.
double cubic(double distance, double a) {
  if (distance <= 1) return ((a + 2) * distance - (a + 3)) * distance * distance + 1;
  return ((distance - 5) * distance + 8) * distance * a - 4 * a;
}

}  // namespace

View resize(Builder& builder, const View& input, const Resizing& resizing) {
  if (resizing.shape.size() != input.shape.size()) {
    throw InputError("shape {} cannot be resized to {}", shape_text(input.shape),
                     shape_text(resizing.shape));
  }
  std::vector<std::optional<IndexMap>> maps(input.shape.size());
  for (std::size_t axis = 0; axis < maps.size(); ++axis) {
    const Count size = input.shape[axis];
    const auto inputs = static_cast<float>(size);
    const auto outputs = static_cast<float>(resizing.shape[axis]);
    const float scale = resizing.scales.empty() ? outputs / inputs : resizing.scales[axis];
    if (scale == 1) continue;
    maps[axis] =
        tap_map(size, resizing.shape[axis], [&](Count output, std::vector<IndexMap::Tap>& taps) {
          const double position =
              source_of(resizing.coordinates, static_cast<float>(output), scale, inputs, outputs);
          const auto inside = [&](Count index) { return std::clamp<Count>(index, 0, size - 1); };
          if (resizing.mode == "nearest") {
            const std::string by_scale = scale < 1 ? "ceil" : "floor";
            const double nearest = nearest_to(resizing.nearest.value_or(by_scale), position);
            return taps.push_back({inside(static_cast<Count>(nearest))});
          }
          const Count radius = resizing.mode == "cubic" ? 2 : 1;
          const auto below = static_cast<Count>(std::floor(position));
          float total = 0;
          for (Count index = below - radius + 1; index <= below + radius; ++index) {
            if (resizing.excludes_outside && index != inside(index)) continue;
            const double distance = std::abs(position - static_cast<double>(index));
            taps.push_back({inside(index),
                            static_cast<float>(radius == 1 ? 1 - distance
                                                           : cubic(distance, resizing.cubic_a))});
            total += taps.back().weight;
          }
          for (IndexMap::Tap& tap : taps) tap.weight /= total;
        });
  }
  View result = resample(builder, input, maps);
  if (resizing.mode != "nearest") builder.tensor(result).quantisation.reset();
  return result;
}

}  // namespace systolab
