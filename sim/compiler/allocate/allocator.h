// Gives out the addresses of one memory, DRAM or scratchpad, by lifetime. A block is placed in the
// step that first needs it, and its bytes are free again after its last step.
#pragma once

#include <limits>
#include <map>

#include "models/spec/count.h"

namespace systolab {

class Allocator {
 public:
  static constexpr std::size_t forever = std::numeric_limits<std::size_t>::max();

  Allocator(Count capacity, Count alignment) : capacity_(capacity), alignment_(alignment) {}

  // Steps must come in their order.
  void begin_step(std::size_t step);

  // Each gives the new block's address. This one takes the lowest gap that is large enough.
  Count place_low(Count bytes, std::size_t last_step);
  // This one goes as near to either end of the memory as it can, which leaves the middle whole.
  Count place_near_an_end(Count bytes, std::size_t last_step);

  struct Gap {
    Count address, bytes;
  };
  Gap largest_gap() const;
  // The end of the highest block so far.
  Count peak() const { return peak_; }

 private:
  struct Block {
    Count end;
    std::size_t last_step;
  };

  // Calls `visit` with each gap from the lowest up, until that gives true.
  void find_gap(const auto& visit) const;
  Count place_at(Count address, Count bytes, std::size_t last_step);

  Count capacity_, alignment_;
  std::map<Count, Block> blocks_;  // by their addresses
  // All below `floor_` is taken for ever. A network's many weights are thus not searched through.
  Count floor_ = 0;
  std::size_t next_release_ = forever;  // the earliest last step of any block
  Count peak_ = 0;
};

}  // namespace systolab
