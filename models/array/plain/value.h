// What a wire of the plain array carries, and how a register counts what it sees.
#pragma once

#include <ostream>
#include <systemc>

#include "models/dataflow/fold.h"

namespace systolab::plain {

struct Value {
  Word word = 0;
  // Hardware has only a valid bit here. A fold that is not null serves as that bit. It also tells a
  // register whose counters to add to, since folds of two layers may be in the array together.
  Fold* fold = nullptr;

  // Control bits, which travel on every lane, valid or not.
  bool is_first = false;   // it is in the first word of its fold
  bool is_last = false;    // it is in the last
  bool is_moving = false;  // it is on its way down a column, and the PE below is to take it

  // These are only for counting.
  Operand operand = Operand::output;
  bool is_from_pe = false;  // it has come from a neighbour, and not from the array's edge
  bool is_filler = false;   // a zero weight between two groups that share the array

  bool is_valid() const { return fold != nullptr; }
  bool operator==(const Value&) const = default;
};

inline void count_write(const Value& value) {
  if (value.is_valid()) ++value.fold->counters().pe_writes[value.operand];
}

inline void count_hop(const Value& value) {
  if (value.is_valid() && value.is_from_pe) ++value.fold->counters().hops[value.operand];
}

// What one of a PE's registers holds after it has latched a value from an input port. It is the
// same value; this only counts the write and the hop, for their energy.
inline Value latch(Value value) {
  count_hop(value);
  count_write(value);
  value.is_from_pe = true;
  return value;
}

// SystemC needs these two for any type that a signal carries.
inline std::ostream& operator<<(std::ostream& out, const Value& value) {
  return value.is_valid() ? out << value.word : out << '-';
}
inline void sc_trace(sc_core::sc_trace_file* file, const Value& value, const std::string& name) {
  sc_core::sc_trace(file, value.word, name);
}

}  // namespace systolab::plain
