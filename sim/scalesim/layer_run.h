// One of SCALE-Sim's layers on systolab's memory system: its stalls and its DRAM traffic.
#pragma once

#include "models/spec/trace.h"
#include "sim/compiler/plan/plan.h"
#include "sim/scalesim/demand.h"

namespace systolab::scalesim {

// The .cfg file's machine, with its SRAMs as the scratchpads.
Experiment experiment_for(const Config& config);

class LayerRun {
 public:
  LayerRun(const Config& config, const Experiment& experiment, const TopologyLayer& layer);

  // Cycles count from the first in which the array works, so those of a prefetch are negative.
  struct Transfer {
    Operand operand;
    Count start, end;
    const Strided& elements;
  };
  // Simulates the layer again, and gives each transfer that the reports count.
  void replay(const std::function<void(const Transfer&)>& show) const;

  Demand demand;
  Count cycles = 0;        // from the array's first to its last, stalls included
  Count whole_cycles = 0;  // with the prefetch and the last write
  PerOperand<Accesses> sram, dram;
  // If an SRAM cannot hold the operands of even one fold: the bytes that it was given instead.
  PerOperand<Count> enlarged;

 private:
  void map(Experiment experiment);
  void observe(const Machine& machine, const CommandObserver& show) const;
  // The reports' cycle for one of the simulation.
  Count reported(Count cycle) const;

  bool stalls_;
  Machine machine_;
  Plan plan_;
  Count first_cycle_ = -1, last_cycle_ = 0;  // the array's, in the simulation
};

}  // namespace systolab::scalesim
