// The PEs of the plain array, wired to their neighbours, with the skew registers around them.
#pragma once

#include <deque>

#include "models/array/plain/pe.h"

namespace systolab::plain {

using Wire = sc_core::sc_signal<Value>;

// A register at the array's edge, which delays a lane by a cycle.
struct EdgeRegister : sc_core::sc_module {
  sc_in<bool> clock;
  sc_in<Value> in;
  sc_out<Value> out;

  // A skew register passes on everything. The other kind is the port below a shifting column,
  // which takes only what is moving.
  const bool is_skew;

  SC_HAS_PROCESS(EdgeRegister);
  EdgeRegister(const sc_core::sc_module_name& name, bool skews) : sc_module(name), is_skew(skews) {
    SC_METHOD(on_rising_edge);
    sensitive << clock.pos();
    dont_initialize();
  }

  void on_rising_edge() {
    const Value value = in.read();
    if (is_skew && value.is_valid()) ++value.fold->counters().skew_writes[value.operand];
    out.write(is_skew || value.is_moving ? value : Value{});
  }
};

class Grid : public sc_core::sc_module {
 public:
  // It is built of AccumulatingPes if `outputs_stay`, and else of StationaryPes.
  Grid(const sc_core::sc_module_name& name, const ArrayConfig& array, bool outputs_stay);

  // To drive: the clock, and a lane for each row and for each column.
  sc_core::sc_signal<bool, sc_core::SC_MANY_WRITERS> clock{"clock"};
  std::vector<Wire*> left, top;
  // To read after a rising edge: a lane for each column, and what has left the last PE at its
  // right.
  std::vector<const Wire*> bottom;
  const Wire* corner = nullptr;

 private:
  Wire& new_wire() { return wires_.emplace_back(); }
  Wire& add_register(Wire& in, bool is_skew);
  Wire& delayed(Wire& in, Count cycles);
  // Each adds column c, and gives the wire on which its sums leave. `rows` are the wires that enter
  // it from the left, and afterwards those that leave it at the right.
  Wire& add_stationary_column(Count c, std::vector<Wire*>& rows, Wire& from_top);
  Wire& add_accumulating_column(Count c, std::vector<Wire*>& rows, Wire& from_top);
  // Binds an output port to a new wire, and gives that.
  Wire* wire_from(sc_out<Value>& port);

  const ArrayConfig array_;
  Wire nothing_{"nothing"};
  std::deque<Wire> wires_;
  std::deque<EdgeRegister> registers_;
  std::deque<StationaryPe> stationary_pes_;
  std::deque<AccumulatingPe> accumulating_pes_;
};

}  // namespace systolab::plain
