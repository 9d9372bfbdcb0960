#include "sim/compiler/allocate/allocator.h"

#include <optional>
#include <stdexcept>

namespace systolab {

void Allocator::begin_step(std::size_t step) {
  if (step <= next_release_) return;
  std::erase_if(blocks_, [&](const auto& block) { return block.second.last_step < step; });
  next_release_ = forever;
  for (const auto& block : blocks_) next_release_ = std::min(next_release_, block.second.last_step);
}

void Allocator::find_gap(const auto& visit) const {
  Count address = floor_;
  for (const auto& [start, block] : blocks_) {
    if (visit(Gap{address, start - address})) return;
    address = block.end;
  }
  visit(Gap{address, capacity_ - address});
}

Count Allocator::place_low(Count bytes, std::size_t last_step) {
  bytes = round_up(bytes, alignment_);
  Count address = 0;
  find_gap([&](const Gap& gap) {
    address = gap.address;
    return gap.bytes >= bytes;
  });
  return place_at(address, bytes, last_step);
}

Count Allocator::place_near_an_end(Count bytes, std::size_t last_step) {
  bytes = round_up(bytes, alignment_);
  std::optional<Count> lowest;
  Count highest = 0;
  find_gap([&](const Gap& gap) {
    if (gap.bytes < bytes) return false;
    lowest = lowest.value_or(gap.address);
    highest = gap.address + gap.bytes - bytes;
    return false;
  });
  if (!lowest) throw std::logic_error("a tensor does not fit the memory in which it is to stay");
  return place_at(*lowest < capacity_ - highest - bytes ? *lowest : highest, bytes, last_step);
}

Allocator::Gap Allocator::largest_gap() const {
  Gap largest{0, -1};
  find_gap([&](const Gap& gap) {
    if (gap.bytes > largest.bytes) largest = gap;
    return false;
  });
  return largest;
}

Count Allocator::place_at(Count address, Count bytes, std::size_t last_step) {
  if (address == floor_ && last_step == forever) {
    floor_ += bytes;
  } else {
    blocks_[address] = {address + bytes, last_step};
    next_release_ = std::min(next_release_, last_step);
  }
  peak_ = std::max(peak_, address + bytes);
  return address;
}

}  // namespace systolab
