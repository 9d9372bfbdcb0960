// The DRAM as a TLM-2.0 target: ideal, of fixed bandwidth and latency, or bank by bank.
#pragma once

#include <tlm_utils/peq_with_get.h>

#include "models/control/clock.h"
#include "models/dram/banked_dram.h"
#include "models/memory/memory_target.h"

namespace systolab {

// Is told each burst's address, its direction and the DRAM clock at which it was asked for.
using BurstObserver = std::function<void(Count address, bool write, Count clock)>;

class Dram : public MemoryTarget {
 public:
  // `bytes` of it, from address 0, are used.
  Dram(const sc_core::sc_module_name& name, Clock clock, double clock_mhz, const DramConfig& config,
       Count bytes, bool with_values);

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;

  // As at power-on: rows closed, and the refresh timer at zero.
  void reset();

  // For a bank-level device only.
  void observe(BurstObserver observer) { observer_ = std::move(observer); }
  DramStandby standby() const;

 private:
  SC_HAS_PROCESS(Dram);

  // Moves the data of a request that arrives after `delay`, and gives the delay of its response.
  sc_core::sc_time serve(tlm::tlm_generic_payload& payload, const sc_core::sc_time& delay);
  void respond();

  Clock clock_;
  const DramConfig config_;
  const double cycles_per_clock_;
  std::optional<BankedDram> banks_;
  double reset_at_ = 0;    // the cycle that the banks count their clocks from
  double busy_until_ = 0;  // of the fixed model, in cycles
  BurstObserver observer_;
  tlm_utils::peq_with_get<tlm::tlm_generic_payload> responses_{"responses"};
  bool responding_ = false;  // the base protocol allows one response phase at a time
  sc_core::sc_event response_ended_;
};

}  // namespace systolab
