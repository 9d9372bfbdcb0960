// The processing elements (PEs) of a systolic array, each a SystemC module with a clock.
//
// An output port stands for a register: what a PE writes to it on a rising edge, its neighbour
// reads on the next. A register that no neighbour reads is a plain member. There is no reset, since
// each register starts as a Value that is not valid. grid.cpp wires the PEs up, and models/rtl has
// the same two in Verilog.
#pragma once

#include <utility>

#include "models/array/plain/value.h"
#include "models/spec/machine.h"

namespace systolab::plain {

using sc_core::sc_in;
using sc_core::sc_out;

// The multiplier and the adder: sum + a x b. A sum that is not valid yet is zero.
inline Value multiply_add(Value sum, const Value& a, const Value& b, const ArrayConfig& array) {
  Fold& fold = *a.fold;
  sum.word = fold.multiply_add(sum.word, a.word, b.word);  // in the layer's number format
  sum.fold = &fold;
  // The rest is counting.
  if (a.is_filler || b.is_filler) return sum;
  ++fold.counters().macs;
  if (array.zero_gating && (a.word == 0 || b.word == 0)) ++fold.counters().gated_macs;
  return sum;
}

// The PE of `ws` and `is`. It holds one operand, the other passes from left to right, and the
// partial sum from top to bottom.
struct StationaryPe : sc_core::sc_module {
  sc_in<bool> clock;
  sc_in<Value> left_in;
  sc_out<Value> right_out;
  sc_in<Value> sum_in;
  sc_out<Value> sum_out;
  // The chain of registers that brings a fold's stationary operand down the column.
  sc_in<Value> chain_in;
  sc_out<Value> chain_out;
  sc_in<Value> chain_top;  // the register of the column's top PE

  const ArrayConfig& array;
  Value held;

  SC_HAS_PROCESS(StationaryPe);
  StationaryPe(const sc_core::sc_module_name& name, const ArrayConfig& config)
      : sc_module(name), array(config) {
    SC_METHOD(on_rising_edge);
    sensitive << clock.pos();
    dont_initialize();
  }

  void on_rising_edge() {
    const Value left = left_in.read();
    right_out.write(latch(left));

    // Without overlap, the PE multiplies by what its register in the chain holds. With overlap,
    // that is a shadow register, which fills while the fold before still runs. The PE then copies
    // it into `held` when a fold's first word arrives.
    Value chain = chain_out.read();
    if (array.overlap_folds && left.is_first) {
      held = chain;
      count_write(held);
    }
    const Value stationary = array.overlap_folds ? held : chain;

    Value sum = sum_in.read();
    if (left.is_valid() && stationary.is_valid()) sum = multiply_add(sum, left, stationary, array);
    sum_out.write(latch(sum));

    // The bottom row's operand enters the chain first, and each cycle moves it one PE down. Once
    // the last has entered, each is in its own row, and the chain stops. With three rows:
    //   after cycle   1    2    3
    //   row 0         w2   w1   w0  <- is_last
    //   row 1         -    w2   w1
    //   row 2         -    -    w2
    chain.is_moving = false;
    if (chain_in.read().is_moving && !chain_top.read().is_last) chain = latch(chain_in.read());
    chain_out.write(chain);
  }
};

// The PE of `os`. Both operands pass through it, and the sum stays until the fold's last word.
struct AccumulatingPe : sc_core::sc_module {
  sc_in<bool> clock;
  sc_in<Value> left_in;
  sc_out<Value> right_out;
  sc_in<Value> top_in;
  sc_out<Value> bottom_out;
  // The way down the column for finished sums.
  sc_in<Value> drain_in;
  sc_out<Value> drain_out;
  sc_in<Value> bottom_left_in;  // what the column's bottom PE has at its left_in

  const ArrayConfig& array;
  Value sum;
  // Under `drain: direct`: a finished sum, for one cycle. It is a signal so that it wakes
  // drive_bus().
  sc_core::sc_signal<Value> result;

  SC_HAS_PROCESS(AccumulatingPe);
  AccumulatingPe(const sc_core::sc_module_name& name, const ArrayConfig& config)
      : sc_module(name), array(config) {
    SC_METHOD(on_rising_edge);
    sensitive << clock.pos();
    dont_initialize();
    if (array.drain == Drain::direct) {
      SC_METHOD(drive_bus);
      sensitive << result << drain_in;
    }
  }

  void on_rising_edge() {
    const Value left = left_in.read();
    const Value top = top_in.read();
    right_out.write(latch(left));
    bottom_out.write(latch(top));
    if (left.is_valid() && top.is_valid()) {
      sum = multiply_add(sum, left, top, array);
      count_write(sum);
    }

    Value finished = left.is_last ? std::exchange(sum, {}) : Value{};
    finished.is_from_pe = true;
    if (array.drain == Drain::shift) return shift(left.is_last, finished);
    count_hop(drain_in.read());
    result.write(finished);
  }

  // `drain: shift`. Finished sums wait until the bottom PE has one too, and then all move down.
  void shift(bool has_finished, const Value& finished) {
    const Value above = drain_in.read();
    Value waiting = drain_out.read();
    if (has_finished) {
      waiting = finished;
      // Without overlap no other fold needs the sum's own register, so hardware has no second one.
      if (array.overlap_folds) count_write(waiting);
    } else if (above.is_moving) {
      waiting = latch(above);
    }
    waiting.is_moving = above.is_moving || bottom_left_in.read().is_last;
    drain_out.write(waiting);
  }

  // `drain: direct`. The column is a bus without registers, and one of its PEs finishes at a time.
  void drive_bus() { drain_out.write(result.read().is_valid() ? result.read() : drain_in.read()); }
};

}  // namespace systolab::plain
