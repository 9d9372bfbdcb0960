// A core's memories, and which of them holds each operand's tiles.
#pragma once

#include <boost/container/static_vector.hpp>
#include <optional>

#include "models/spec/gemm.h"

namespace systolab {

// A memory's place in its core's MemoryTable.
enum class MemoryId : std::uint8_t {};
inline constexpr std::size_t most_memories = 4;
template <class T>
using PerMemory = EnumArray<MemoryId, T, most_memories>;

struct MemoryConfig {
  std::string_view name;       // the key `scratchpad.NAME` sets its size
  std::optional<Count> bytes;  // none if it is unbounded
};

// By default each operand has a scratchpad of its own, but several may share one.
struct MemoryTable {
  boost::container::static_vector<MemoryConfig, most_memories> memories{
      {"input"}, {"weight"}, {"output"}};
  PerOperand<MemoryId> holder{{MemoryId{0}, MemoryId{1}, MemoryId{2}}};

  const MemoryConfig& operator[](MemoryId id) const { return memories[static_cast<int>(id)]; }
  // The memory that holds an operand's tiles.
  const MemoryConfig& of(Operand operand) const { return (*this)[holder[operand]]; }
  MemoryConfig& of(Operand operand) { return memories[static_cast<int>(holder[operand])]; }

  boost::container::static_vector<MemoryId, most_memories> ids() const {
    boost::container::static_vector<MemoryId, most_memories> all;
    while (all.size() < memories.size()) all.push_back(static_cast<MemoryId>(all.size()));
    return all;
  }
  Count operands_in(MemoryId id) const { return std::ranges::count(holder.items, id); }
  // How many of the memories have no limit on their size.
  std::size_t unbounded() const {
    return std::ranges::count_if(memories, [](const MemoryConfig& one) { return !one.bytes; });
  }
  bool are_all_unbounded() const { return unbounded() == memories.size(); }
};

// The bytes of a memory that hold one tile.
struct Slot {
  MemoryId memory{};
  Count address = 0;
  Count bytes = 0;
};

// What a core's memories hold, as its units are wired to them. A run that only counts cycles has
// no values, and its pointers are null.
struct MemoryContents {
  PerMemory<std::byte*> starts;

  bool has_values() const { return starts.items[0] != nullptr; }
  std::byte* memory_of(const Slot& slot) const { return starts[slot.memory]; }
  std::byte* at(const Slot& slot) const { return memory_of(slot) + slot.address; }
};

}  // namespace systolab
