// The DMA: it runs Loads and Stores between the DRAM and the scratchpads. Transfers overlap, and
// are reported done in the order of their queue.
#pragma once

#include "models/control/interfaces.h"
#include "models/memory/bus_master.h"
#include "models/spec/machine.h"

namespace systolab {

// Is shown the data of each Store, packed in the order of its destination.
using StoreObserver = std::function<void(const Store&, const std::byte*)>;

class Dma : public sc_core::sc_module,
            public Unit<Load>,
            public Unit<Store>,
            private tlm::tlm_bw_transport_if<> {
 public:
  sc_core::sc_port<Progress> controller{"controller"};
  BusMaster dram;
  // To the scratchpads, in the order of Operand.
  tlm::tlm_initiator_socket<32, tlm::tlm_base_protocol_types, 3> scratchpads{"scratchpads"};

  // `input_scratchpad` is the address generator's view of it: null in a run without values.
  Dma(const sc_core::sc_module_name& name, Clock clock, const Machine& machine,
      const std::byte* input_scratchpad);
  ~Dma() override { payload_.clear_extension(&tile_); }

  void issue(const Load& load, Counters& counters) override;
  void issue(const Store& store, Counters& counters) override;
  void observe(StoreObserver observer) { observer_ = std::move(observer); }

 private:
  SC_HAS_PROCESS(Dma);

  template <class Action>
  struct Transfer {
    const Action* action;
    Counters* counters;
    std::vector<std::byte> data;
    BusRequest request;
  };

  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload&, tlm::tlm_phase&,
                                     sc_core::sc_time&) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64, sc_dt::uint64) override {}

  bool with_values() const { return input_scratchpad_ != nullptr; }
  std::vector<std::byte> buffer_for(const Strided& tile) const;
  void access(tlm::tlm_command command, Operand scratchpad, const Strided& tile, std::byte* data);
  std::vector<std::byte> read_out(const Store& store, Counters& counters);
  void end_moves();
  void retire();

  Clock clock_;
  const Machine& machine_;
  const std::byte* input_scratchpad_;
  std::deque<Transfer<Load>> loads_;
  std::deque<Transfer<Store>> stores_;
  tlm_utils::peq_with_get<BusRequest> moves_{"moves"};  // Stores that do not go to DRAM
  double moving_until_ = 0;
  StoreObserver observer_;
  tlm::tlm_generic_payload payload_;
  StridedExtension tile_;
};

}  // namespace systolab
