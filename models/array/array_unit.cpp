#include "models/array/array_unit.h"

namespace systolab {

ArrayUnit::ArrayUnit(const sc_core::sc_module_name& name, Clock clock, const Machine& machine,
                     const MemoryContents& memories)
    : sc_module(name), clock_(clock), config_(machine.array), memories_(memories) {
  SC_METHOD(deliver_reports);
  sensitive << reports_.get_event();
  dont_initialize();
}

void ArrayUnit::issue(const Compute& compute, Counters& counters) {
  ++counters.tiles;
  if (!laws_ || &laws_->model != compute.mode.dataflow)
    laws_.emplace(compute.mode.dataflow, config_);
  compute.for_each_shape([&](const GemmShape& gemm, Count gemms, Count /*packed*/) {
    laws_->add_cycles(gemm, gemms, counters.unhindered);
  });
  run(compute, *laws_, counters);
}

void ArrayUnit::report(Milestone milestone, Count cycle) {
  // The queue holds pointers, so each milestone needs an object that outlives it.
  static constexpr std::array milestones{Milestone::input_read, Milestone::weight_read,
                                         Milestone::compute_done};
  reports_.notify(*std::ranges::find(milestones, milestone), clock_.until(cycle));
}

void ArrayUnit::deliver_reports() {
  while (const Milestone* milestone = reports_.get_next_transaction())
    controller->reach(*milestone);
}

}  // namespace systolab
