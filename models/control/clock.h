// The accelerator's clock: an edge every period from time zero.
#pragma once

#include <cmath>
#include <systemc>

#include "models/spec/count.h"

namespace systolab {

class Clock {
 public:
  explicit Clock(const sc_core::sc_time& period) : ticks_(period.value()) {}

  // The cycle in which `time` lies.
  Count cycle_at(const sc_core::sc_time& time) const {
    return static_cast<Count>(time.value() / ticks_);
  }
  Count now() const { return cycle_at(sc_core::sc_time_stamp()); }

  sc_core::sc_time until(Count cycle) const { return until_tick(cycle * ticks_); }
  sc_core::sc_time until_middle_of(Count cycle) const {
    return until_tick(cycle * ticks_ + ticks_ / 2);
  }
  // Zero on an edge.
  sc_core::sc_time until_edge() const {
    return sc_core::sc_time::from_value((ticks_ - sc_core::sc_time_stamp().value() % ticks_) %
                                        ticks_);
  }

  // For units whose work does not end on an edge.
  double exact_cycle_after(const sc_core::sc_time& delay) const {
    const sc_dt::uint64 tick = sc_core::sc_time_stamp().value() + delay.value();
    return static_cast<double>(tick) / static_cast<double>(ticks_);
  }
  sc_core::sc_time until_exact(double cycle) const {
    const auto tick = static_cast<sc_dt::uint64>(std::round(cycle * static_cast<double>(ticks_)));
    return until_tick(std::max(tick, sc_core::sc_time_stamp().value()));
  }

 private:
  static sc_core::sc_time until_tick(sc_dt::uint64 tick) {
    return sc_core::sc_time::from_value(tick - sc_core::sc_time_stamp().value());
  }

  sc_dt::uint64 ticks_;
};

}  // namespace systolab
