#include "sim/run/simulate.h"

#include "models/accelerator.h"
#include "models/dram/dram.h"
#include "sim/compiler/command_stream.h"
#include "sim/run/kernel_context.h"

namespace systolab {

Counters Simulation::total() const {
  Counters sum;
  for (const Counters& counters : ledger) sum += counters;
  return sum;
}

Simulation simulate(const Plan& plan, const Machine& machine, const Probes& probes) {
  Simulation simulation{Ledger(plan.network.layers.size())};
  CommandStream commands(plan);
  const bool with_values = static_cast<bool>(probes.load);

  // A cycle is always 1000 ticks of the kernel, so no clock rate is rounded to its resolution.
  const KernelContext context;
  const Clock clock(sc_core::sc_time::from_value(1000));
  Accelerator accelerator("accelerator", clock, machine, plan.scratchpad_bytes, with_values,
                          commands, simulation.ledger);
  Dram dram("dram", clock, machine.clock_mhz, machine.dram, plan.dram_bytes, with_values);
  accelerator.dram().bind(dram.socket);
  if (with_values) probes.load(dram.contents());
  if (probes.stores) accelerator.observe_stores(probes.stores);
  if (probes.bursts) dram.observe(probes.bursts);

  sc_core::sc_start();
  if (!accelerator.finished())
    throw std::logic_error("the commands wait for each other, and none can run");
  if (probes.unload) probes.unload(dram.contents());
  simulation.standby = dram.standby_until(clock.now());
  return simulation;
}

}  // namespace systolab

// The shared SystemC library refers to sc_main, which is never called when the kernel is started as
// above. This one is weak, so that a program's own takes its place.
extern "C" __attribute__((weak)) int sc_main(int, char**) { return 1; }
