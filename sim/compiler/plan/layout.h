// How a tensor lies in memory, chosen so that its tiles are long runs.
#pragma once

#include "models/spec/strided.h"
#include "sim/workload/network.h"

namespace systolab {

// A tensor is (outer, channels, inner) in row-major order. With a `block`, it lies as
// (channels / block, outer, inner, block): a tile of that many channels is then one run.
struct Layout {
  Count outer = 1, channels = 1, inner = 1;
  Count block = 0;  // 0 for row-major; `channels` for channels last

  explicit Layout(const Tensor& tensor);
  Layout() = default;

  Count index_of(Count element) const;
  // The step in memory of a step through the elements, if there is only one block.
  Count step_of(Count stride) const;
};

// Where a tensor lies in one memory.
struct Placement {
  Count address = 0;
  Precision precision = Precision::int8;
  Layout layout;
};

// One axis of an operation's tiles, in the tensor's row-major elements.
struct TileAxis {
  Count count, stride;
  Count pitch;  // in the slot
};
using TileAxes = boost::container::static_vector<TileAxis, most_vector_axes>;

// The two ends of a transfer, which list the tile's elements in the order of the tensor's memory.
struct TransferEnds {
  Strided tensor, slot;
};
TransferEnds locate(const Placement& placement, Count first, const TileAxes& axes,
                    Count slot_address, Precision slot_precision);

// How one step goes through a tensor, from which the tensor's layout is chosen.
struct TensorUse {
  struct Axis {
    Count size, stride, tile;
    bool aligned;  // tiles start at multiples of their size
  };
  Count offset = 0;
  boost::container::static_vector<Axis, most_vector_axes> axes;
};

// Row-major suits every use. The others need each axis to stay within outer, channels or inner.
Layout choose_layout(const Tensor& tensor, int bits, const std::vector<TensorUse>& uses,
                     bool one_block);

}  // namespace systolab
