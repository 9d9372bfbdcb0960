// The DMA: it moves tiles between the DRAM and the scratchpads, and from one slot to another.
// Transfers overlap, and are reported done in the order of their queue.
#pragma once

#include "models/control/interfaces.h"
#include "models/memory/bus_master.h"
#include "models/spec/machine.h"
#include "models/spec/trace.h"

namespace systolab {

class Dma : public sc_core::sc_module,
            public Unit<Load>,
            public Unit<Store>,
            public Unit<Move>,
            public Unit<StoreIm2col>,
            private tlm::tlm_bw_transport_if<> {
 public:
  sc_core::sc_port<Progress> controller{"controller"};
  BusMaster dram;
  // To the scratchpads, in the order of their MemoryIds.
  tlm::tlm_initiator_socket<32, tlm::tlm_base_protocol_types, most_memories> scratchpads{
      "scratchpads"};

  // `memories` are for the im2col address generator, which is wired to them as the array is.
  Dma(const sc_core::sc_module_name& name, Clock clock, const Machine& machine,
      const MemoryContents& memories);
  ~Dma() override { payload_.clear_extension(&tile_); }

  void issue(const Load& load, Counters& counters) override;
  void issue(const Store& store, Counters& counters) override;
  void issue(const Move& move, Counters& counters) override;
  void issue(const StoreIm2col& store, Counters& counters) override;
  void observe(TileObserver observer) { observer_ = std::move(observer); }

 private:
  SC_HAS_PROCESS(Dma);

  struct Transfer {
    Counters* counters;
    std::vector<std::byte> data;  // empty in a run without values
    // Where the data lands when the transfer ends, unless it goes to DRAM.
    const Slot* slot = nullptr;
    const Strided* elements = nullptr;
    BusRequest request;
  };

  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload&, tlm::tlm_phase&,
                                     sc_core::sc_time&) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64, sc_dt::uint64) override {}

  std::vector<std::byte> buffer_for(const Strided& tile) const;
  void access(tlm::tlm_command command, MemoryId memory, const Strided& tile, std::byte* data);
  std::vector<std::byte> read_out(const Readout& tile, Precision stored, Counters& counters);
  Count send(Transfer& transfer, bool writes, const Strided& in_dram, const Packing* packing);
  void end_moves();
  void retire();
  void retire(std::deque<Transfer>& transfers, Milestone done);

  Clock clock_;
  const Machine& machine_;
  const MemoryContents memories_;
  std::deque<Transfer> loads_, stores_;  // one for each of the controller's two queues
  tlm_utils::peq_with_get<BusRequest> moves_{"moves"};
  double moving_until_ = 0;  // a cycle
  TileObserver observer_;
  tlm::tlm_generic_payload payload_;
  StridedExtension tile_;
};

}  // namespace systolab
