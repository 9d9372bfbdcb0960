#include "models/control/scoreboard.h"

namespace systolab {

Milestones Scoreboard::admit(const Command& command, const Milestones& reached) {
  Milestones awaits = command.awaits;
  const auto read = [&](const Slot& slot, Milestone until) {
    access(slot, false, until, reached, awaits);
  };
  const auto write = [&](const Slot& slot, Milestone until) {
    access(slot, true, until, reached, awaits);
  };

  if (const auto* load = std::get_if<Load>(&command.action)) {
    ++admitted_[Milestone::load_done];
    write(load->slot, Milestone::load_done);
  } else if (const auto* compute = std::get_if<Compute>(&command.action)) {
    for (const Operand operand : {Operand::input, Operand::weight}) {
      ++admitted_[last_read_of(operand)];
      read(compute->slots[operand], last_read_of(operand));
    }
    ++admitted_[Milestone::compute_done];
    write(compute->slots[Operand::output], Milestone::compute_done);
  } else if (const auto* vector = std::get_if<Vector>(&command.action)) {
    ++admitted_[Milestone::vector_done];
    for (const Vector::Input& input : vector->inputs) read(input.slot, Milestone::vector_done);
    write(vector->output, Milestone::vector_done);
  } else {
    const auto& store = std::get<Store>(command.action);
    ++admitted_[Milestone::store_done];
    read(store.slot, Milestone::store_done);
    if (store.to_slot) write(*store.to_slot, Milestone::store_done);
  }
  return awaits;
}

void Scoreboard::access(const Slot& slot, bool writes, Milestone until, const Milestones& reached,
                        Milestones& awaits) {
  const Access next{slot.address, slot.address + slot.bytes, writes, until, admitted_[until]};
  auto& accesses = accesses_[slot.scratchpad];
  std::erase_if(accesses, [&](const Access& old) {
    if (old.count <= reached[old.until]) return true;
    if (old.end <= next.begin || next.end <= old.begin) return false;
    // A queue's own writes land in order, so Computes accumulate into a slot without waiting.
    const bool same_kind = old.writes == writes && old.until == until;
    if (!same_kind && (old.writes || writes)) {
      awaits[old.until] = std::max(awaits[old.until], old.count);
    }
    return same_kind && next.begin <= old.begin && old.end <= next.end;
  });
  accesses.push_back(next);
}

}  // namespace systolab
