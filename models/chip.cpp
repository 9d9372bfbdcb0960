#include "models/chip.h"

namespace systolab {

Chip::Chip(const sc_core::sc_module_name& name, Clock clock, const Machine& machine,
           const PerMemory<Count>& scratchpad_bytes, bool with_values)
    : sc_module(name) {
  if (machine.cores > 1)
    interconnect_.emplace("interconnect", clock, machine.cores,
                          machine.interconnect_bytes_per_cycle);
  for (Count index = 0; index < machine.cores; ++index) {
    Accelerator& core = cores.emplace_back(sc_core::sc_gen_unique_name("core"), clock, machine,
                                           scratchpad_bytes, with_values);
    if (interconnect_) core.dram().bind(interconnect_->socket_for(index));
    core.controller().on_barrier = [this](const Barrier& barrier, int layer) {
      arrive(barrier, layer);
    };
  }
}

// A core cannot come to the next barrier before this one is passed, because its Stores wait for
// that. So one count of the arrivals is enough.
void Chip::arrive(const Barrier& barrier, int layer) {
  if (++arrivals_ < barrier.cores) return;
  arrivals_ = 0;
  for (Accelerator& core : cores) core.controller().pass_barrier(layer);
}

// The remainder of each division is carried to the next count, so that no cycle is lost.
void average_cycles(Ledger& ledger, Count cores) {
  Count sum = cores - 1;
  for (Counters& counters : ledger) {
    for (Count& cycles : counters.cycles.items) {
      sum += cycles;
      cycles = sum / cores;
      sum %= cores;
    }
    counters.idle_cycles =
        std::min(counters.idle_cycles / cores, counters.cycles[Cause::store_wait]);
  }
}

}  // namespace systolab
