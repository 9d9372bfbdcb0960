// One core: controller, DMA, scratchpads, array and vector unit, wired together. Bind
// `dram()` to a Dram, or to any other TLM-2.0 base-protocol target.
#pragma once

#include "models/array/pe_array.h"
#include "models/control/controller.h"
#include "models/memory/dma.h"
#include "models/memory/scratchpad.h"
#include "models/vector/vector_unit.h"

namespace systolab {

class Accelerator : public sc_core::sc_module {
 public:
  Accelerator(const sc_core::sc_module_name& name, Clock clock, const Machine& machine,
              const PerOperand<Count>& scratchpad_bytes, bool with_values);

  // Runs `commands` from now on, and counts into `ledger`.
  void start(CommandSource& commands, Ledger& ledger) { controller_.start(commands, ledger); }

  tlm::tlm_initiator_socket<>& dram() { return dma_.dram.socket; }
  void observe_stores(StoreObserver observer) { dma_.observe(std::move(observer)); }
  void observe_commands(CommandObserver observer) { controller_.observe(std::move(observer)); }
  // Only the register level has frames.
  void observe_frames(FrameObserver observer) { array_->observe(std::move(observer)); }
  Controller& controller() { return controller_; }
  bool finished() const { return controller_.finished(); }

 private:
  Controller controller_;
  Scratchpad input_, weight_, output_;
  Dma dma_;
  VectorUnit vector_unit_;
  std::unique_ptr<PeArray> array_;
};

}  // namespace systolab
