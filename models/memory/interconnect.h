// The bus between several cores and the DRAM. Cores that wait take turns, a tile at a time.
#pragma once

#include <tlm_utils/passthrough_target_socket.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <deque>
#include <unordered_map>

#include "models/control/clock.h"

namespace systolab {

class Interconnect : public sc_core::sc_module {
 public:
  std::deque<tlm_utils::passthrough_target_socket_tagged<Interconnect>> cores;
  tlm_utils::simple_initiator_socket<Interconnect> dram{"dram"};

  Interconnect(const sc_core::sc_module_name& name, Clock clock, Count core_count,
               double bytes_per_cycle);

 private:
  SC_HAS_PROCESS(Interconnect);

  struct Route {
    Count core;
    double crossed;  // the cycle by which its bytes have
  };

  tlm::tlm_sync_enum from_core(int core, tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                               sc_core::sc_time& delay);
  tlm::tlm_sync_enum from_dram(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                               sc_core::sc_time& delay);
  void arbitrate();
  void pass_back(tlm::tlm_generic_payload& payload, tlm::tlm_phase phase, sc_core::sc_time delay);

  Clock clock_;
  const double bytes_per_cycle_;
  std::vector<tlm::tlm_generic_payload*> waiting_;  // by core
  Count next_core_ = 0;
  tlm::tlm_generic_payload* requesting_ = nullptr;  // of the DRAM, which takes one at a time
  double free_at_ = 0;
  std::unordered_map<tlm::tlm_generic_payload*, Route> routes_;
  sc_core::sc_event wake_;
};

}  // namespace systolab
