// A scratchpad. It is banked and free of conflicts, so an access never waits. The DMA reaches it
// through the socket, and the array's edges are wired to its contents.
#pragma once

#include "models/memory/memory_target.h"

namespace systolab {

class Scratchpad : public MemoryTarget {
 public:
  Scratchpad(const sc_core::sc_module_name& name, Count bytes, bool with_values)
      : MemoryTarget(name, bytes, with_values) {}

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time&) override {
    access(payload);
  }

  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase&,
                                     sc_core::sc_time&) override {
    access(payload);
    return tlm::TLM_COMPLETED;
  }
};

}  // namespace systolab
