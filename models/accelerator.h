// One core: controller, DMA, scratchpads, array, vector unit and link, wired together. Bind
// `dram()` to a Dram, or to any other TLM-2.0 base-protocol target.
#pragma once

#include "models/array/array_unit.h"
#include "models/control/controller.h"
#include "models/memory/dma.h"
#include "models/memory/link.h"
#include "models/memory/scratchpad.h"
#include "models/vector/vector_unit.h"

namespace systolab {

class Accelerator : public sc_core::sc_module {
 public:
  // Without values its memories hold nothing, and it only counts cycles and activity.
  Accelerator(const sc_core::sc_module_name& name, Clock clock, const Machine& machine,
              const PerMemory<Count>& scratchpad_bytes, bool with_values);

  // Runs `commands` from now on, and counts into `ledger`.
  void start(CommandSource& commands, Ledger& ledger) { controller_.start(commands, ledger); }

  tlm::tlm_initiator_socket<>& dram() { return dma_.dram.socket; }
  void observe_tiles(TileObserver observer) { dma_.observe(std::move(observer)); }
  void observe_commands(CommandObserver observer) { controller_.observe(std::move(observer)); }
  // Only the register level has frames.
  void observe_frames(const FrameObserver& observer) { array_->observe(observer); }
  Controller& controller() { return controller_; }
  bool finished() const { return controller_.finished(); }

 private:
  MemoryContents build_scratchpads(const MemoryTable& table, const PerMemory<Count>& bytes,
                                   bool with_values);

  Controller controller_;
  std::deque<Scratchpad> scratchpads_;
  const MemoryContents contents_;
  Dma dma_;
  VectorUnit vector_unit_;
  Link link_;
  std::unique_ptr<ArrayUnit> array_;
};

}  // namespace systolab
