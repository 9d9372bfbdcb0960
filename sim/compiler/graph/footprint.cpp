#include "sim/compiler/graph/footprint.h"

#include <numeric>

namespace systolab {
namespace {

// Tiles that skip positions evenly, as a strided 1x1 convolution does, load only those they read.
Count step_of(const Slide& slide, Count outputs, Count taps) {
  return std::max<Count>(1,
                         std::gcd(outputs > 1 ? slide.stride : 0, taps > 1 ? slide.dilation : 0));
}

}  // namespace

Footprint::Footprint(const Slide& slide, Count first_output, Count outputs, Count first_tap,
                     Count taps)
    : step(step_of(slide, outputs, taps)),
      start(first_output * slide.stride + first_tap * slide.dilation - slide.padding) {
  first = start >= 0 ? start : start + round_up(-start, step);
  const Count last =
      std::min(slide.size - 1, start + (outputs - 1) * slide.stride + (taps - 1) * slide.dilation);
  count = last < first ? 0 : (last - first) / step + 1;
}

Tile ChannelSelection::inputs_read(Tile tile) const {
  if (!pattern.is_sparse()) return tile;
  Count& first = tile.first[Loop::channel];
  const Count end = std::min(
      channels, ceil_div(first + tile.extent[Loop::channel], pattern.kept) * pattern.block);
  first = first / pattern.kept * pattern.block;
  tile.extent[Loop::channel] = end - first;
  return tile;
}

Count ChannelSelection::common_step(Count tile, Count whole) const {
  if (tile == whole) return channels;
  return tile % pattern.kept == 0 ? tile / pattern.kept * pattern.block
                                  : std::gcd(pattern.block, channels);
}

Count input_tile_elements(const Box& size, const Slides& slides, const Box& tile, Count channels) {
  Count elements = tile[Loop::group] * tile[Loop::outer_m] * channels;
  for (std::size_t axis = 0; axis < slides.size(); ++axis) {
    const Count outputs = tile[position_loops[axis]];
    const Count taps = tile[kernel_loops[axis]];
    Slide slide = slides[axis];
    if (slide.size == 1) continue;
    // Unless there is only one tile, some tile may miss the padding.
    if (outputs < size[position_loops[axis]] || taps < size[kernel_loops[axis]]) slide.padding = 0;
    elements *= Footprint(slide, 0, outputs, 0, taps).count;
  }
  return elements;
}

}  // namespace systolab
