#include "sim/compiler/plan/layout.h"

#include <numeric>

namespace systolab {
namespace {

bool is_channel_step(const Layout& layout, Count stride) {
  return stride >= layout.inner && stride < layout.channels * layout.inner;
}

// Whether each of the use's axes stays within one of outer, channels and inner.
bool keeps_to_parts(const Layout& layout, const TensorUse& use) {
  const Count plane = layout.channels * layout.inner;
  Count last_inner = use.offset % layout.inner;
  Count last_channel = use.offset % plane / layout.inner;
  for (const TensorUse::Axis& axis : use.axes) {
    if (axis.size == 1) continue;
    if (axis.stride < layout.inner) {
      last_inner += (axis.size - 1) * axis.stride;
    } else if (axis.stride % (axis.stride < plane ? layout.inner : plane) != 0) {
      return false;
    } else if (axis.stride < plane) {
      last_channel += (axis.size - 1) * (axis.stride / layout.inner);
    }
  }
  return last_inner < layout.inner && last_channel < layout.channels;
}

// The largest block that no tile takes a part of.
Count common_block(const Layout& layout, const std::vector<TensorUse>& uses) {
  Count block = 0;
  Count widest = 0;
  for (const TensorUse& use : uses) {
    block = std::gcd(block, use.offset / layout.inner % layout.channels);
    Count width = 1;
    bool neighbours = false;
    for (const TensorUse::Axis& axis : use.axes) {
      if (axis.size == 1 || !is_channel_step(layout, axis.stride)) continue;
      if (axis.stride > layout.inner || std::exchange(neighbours, true)) {
        block = std::gcd(block, axis.stride / layout.inner);
        widest = layout.channels;
        continue;
      }
      width = axis.aligned ? axis.tile : 1;
      if (axis.size < layout.channels) block = std::gcd(block, axis.size);
    }
    block = std::gcd(block, width);
    widest = std::max(widest, width);
  }
  // The last block may be short, unless a tile reads it along with others.
  return widest > block ? std::gcd(block, layout.channels) : block;
}

// What a layout wastes, as a share of the bits that are wanted. Each unbroken run is taken to waste
// one burst.
double overhead(const Layout& layout, int bits, const std::vector<TensorUse>& uses) {
  constexpr double burst_bits = 512;
  double sum = 0;
  for (const TensorUse& use : uses) {
    TileAxes axes;
    for (const TensorUse::Axis& axis : use.axes) axes.push_back({axis.tile, axis.stride, 0});
    const Runs runs(
        locate({0, Precision::int8, layout}, use.offset, axes, 0, Precision::int8).tensor);
    sum += burst_bits * 8 / static_cast<double>(runs.length * bits);
  }
  return sum;
}

}  // namespace

Layout::Layout(const Tensor& tensor) {
  const auto axis = tensor.channel_axis >= 0 ? tensor.channel_axis : std::ssize(tensor.shape) - 1;
  for (auto i = std::ssize(tensor.shape) - 1; i >= 0; --i)
    (i > axis ? inner : i == axis ? channels : outer) *= tensor.shape[i];
}

Count Layout::index_of(Count element) const {
  if (block == 0) return element;
  const Count channel = element / inner % channels;
  const Count position = element / (inner * channels) * inner + element % inner;
  const Count before = channel / block * block;
  return before * outer * inner + position * std::min(block, channels - before) + channel - before;
}

Count Layout::step_of(Count stride) const {
  if (block == 0) return stride;
  if (is_channel_step(*this, stride)) return stride / inner;
  return (stride < inner ? stride : stride / channels) * channels;
}

TransferEnds locate(const Placement& placement, Count first, const TileAxes& axes,
                    Count slot_address, Precision slot_precision) {
  const Layout& layout = placement.layout;
  TransferEnds ends{{placement.address, placement.precision, layout.index_of(first), {}},
                    {slot_address, slot_precision, 0, {}}};
  const auto add = [&](Count count, Count step, Count pitch) {
    Strides& dims = ends.tensor.dims;
    const auto at = std::ranges::find_if(dims, [&](const Stride& dim) { return dim.step < step; }) -
                    dims.begin();
    dims.insert(dims.begin() + at, {count, step});
    ends.slot.dims.insert(ends.slot.dims.begin() + at, {count, pitch});
  };
  const Count block = layout.block;
  const Count width = block == 0
                          ? 0
                          : std::min(block, layout.channels - first / layout.inner %
                                                                  layout.channels / block * block);
  const Count positions = layout.outer * layout.inner;
  for (const auto& [count, stride, pitch] : axes) {
    if (count == 1) continue;
    if (block == 0 || block == layout.channels) {
      add(count, layout.step_of(stride), pitch);
    } else if (!is_channel_step(layout, stride)) {
      add(count, (stride < layout.inner ? stride : stride / layout.channels) * width, pitch);
    } else if (const Count channels = stride / layout.inner; channels % block == 0) {
      add(count, channels * positions, pitch);
    } else {
      if (count > block) add(count / block, block * positions, block * pitch);
      add(std::min(count, block), 1, pitch);
    }
  }
  return ends;
}

Layout choose_layout(const Tensor& tensor, int bits, const std::vector<TensorUse>& uses,
                     bool one_block) {
  Layout best(tensor);
  if (uses.empty() ||
      !std::ranges::all_of(uses, [&](const TensorUse& use) { return keeps_to_parts(best, use); }))
    return best;
  best.block = best.channels;
  if (one_block) return best;
  double least = overhead(best, bits, uses);
  for (const Count block : {common_block(best, uses), Count{0}}) {
    Layout layout = best;
    layout.block = block;
    if (const double cost = overhead(layout, bits, uses); cost < least) {
      least = cost;
      best = layout;
    }
  }
  return best;
}

}  // namespace systolab
