// The cores, the barrier at which they wait for each other, and their way to the DRAM.
#pragma once

#include "models/accelerator.h"
#include "models/memory/interconnect.h"

namespace systolab {

class Chip : public sc_core::sc_module {
 public:
  std::deque<Accelerator> cores;

  Chip(const sc_core::sc_module_name& name, Clock clock, const Machine& machine,
       const PerMemory<Count>& scratchpad_bytes, bool with_values);

  tlm::tlm_initiator_socket<>& dram() {
    return interconnect_ ? interconnect_->dram : cores[0].dram();
  }

 private:
  void arrive(const Barrier& barrier, int layer);

  std::optional<Interconnect> interconnect_;
  Count arrivals_ = 0;  // of cores at the current barrier
};

// All cores count into one ledger. This makes its cycles their mean, and keeps the run's total.
void average_cycles(Ledger& ledger, Count cores);

}  // namespace systolab
