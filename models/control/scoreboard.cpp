#include "models/control/scoreboard.h"

namespace systolab {
namespace {

enum class Use : std::uint8_t { reads, writes };

// Each calls `use` with every slot of a command, what the command does with it, and the milestone
// at which the command has finished with it.
void for_each_slot(const Load& load, const auto& use) {
  use(load.slot, Use::writes, Milestone::load_done);
}

void for_each_slot(const Compute& compute, const auto& use) {
  use(compute.slots[Operand::input], Use::reads, Milestone::input_read);
  use(compute.slots[Operand::weight], Use::reads, Milestone::weight_read);
  use(compute.slots[Operand::output], Use::writes, Milestone::compute_done);
}

void for_each_slot(const Vector& vector, const auto& use) {
  for (const Vector::Input& input : vector.inputs)
    use(input.slot, Use::reads, Milestone::vector_done);
  use(vector.output, Use::writes, Milestone::vector_done);
}

void for_each_slot(const Store& store, const auto& use) {
  use(store.from.slot, Use::reads, Milestone::store_done);
}

void for_each_slot(const Move& move, const auto& use) {
  use(move.from.slot, Use::reads, Milestone::store_done);
  use(move.to_slot, Use::writes, Milestone::store_done);
}

void for_each_slot(const StoreIm2col& store, const auto& use) {
  use(store.slot, Use::reads, Milestone::store_done);
}

void for_each_slot(const Send& /*send*/, const auto& /*use*/) {}
void for_each_slot(const Barrier& /*barrier*/, const auto& /*use*/) {}

}  // namespace

Milestones Scoreboard::admit(const Command& command, const Milestones& reached) {
  Milestones awaits = command.awaits;
  std::optional<Milestone> counted;  // a command that has two slots until one milestone counts once
  const auto use = [&](const Slot& slot, Use kind, Milestone until) {
    if (std::exchange(counted, until) != until) ++admitted_[until];
    add(slot,
        {slot.address, slot.address + slot.bytes, kind == Use::writes, until, admitted_[until]},
        reached, awaits);
  };
  std::visit([&](const auto& action) { for_each_slot(action, use); }, command.action);
  return awaits;
}

void Scoreboard::add(const Slot& slot, const Access& next, const Milestones& reached,
                     Milestones& awaits) {
  auto& accesses = accesses_[slot.memory];
  std::erase_if(accesses, [&](const Access& old) {
    if (old.count <= reached[old.until]) return true;
    if (old.end <= next.begin || next.end <= old.begin) return false;
    // A queue's own writes land in order, so Computes accumulate into a slot without waiting.
    const bool same_kind = old.writes == next.writes && old.until == next.until;
    if (!same_kind && (old.writes || next.writes))
      awaits[old.until] = std::max(awaits[old.until], old.count);
    return same_kind && next.begin <= old.begin && old.end <= next.end;
  });
  accesses.push_back(next);
}

}  // namespace systolab
