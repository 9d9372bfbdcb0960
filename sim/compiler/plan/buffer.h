// A buffer is the part of a scratchpad that holds one operand's tiles during one step. It has one
// slot, or two so that the next tile can load while this one is in use.
#pragma once

#include "models/spec/memory.h"

namespace systolab {

// 2 if a tile is double-buffered, 1 if not, and 0 if it does not fit.
constexpr Count slots_for(Count tile, Count room, bool double_buffering) {
  return std::min<Count>(double_buffering && 2 * tile <= room ? 2 : 1, tile <= room ? 2 : 0);
}

struct Buffer {
  Count tile_bytes = 0;  // of the largest tile
  Count slots = 1;
  MemoryId memory{};
  Count address = 0;
  Count bytes = 0;

  Slot slot(Count index) const { return {memory, address + index * (bytes / 2), tile_bytes}; }
};

// Which tile each slot of a buffer holds. The command streams and the mapper's dry run share it.
class SlotTracker {
 public:
  SlotTracker() = default;
  explicit SlotTracker(Count slots, Count first_slot = 0)
      : slots_(slots), latest_(1 - first_slot) {}

  struct Found {
    Count slot;
    bool is_new;  // the tile is not there yet
  };
  // A tile that is not there takes the slot that was not used last. Tiles go by any distinct
  // numbers.
  Found find(Count tile) {
    const bool is_new = tiles_[0] != tile && tiles_[1] != tile;
    if (is_new) {
      latest_ = slots_ == 2 ? 1 - latest_ : 0;
    } else {
      latest_ = tiles_[0] == tile ? 0 : 1;
    }
    tiles_[latest_] = tile;
    return {latest_, is_new};
  }

 private:
  Count slots_ = 1, latest_ = 1;
  std::array<Count, 2> tiles_{-1, -1};
};

}  // namespace systolab
