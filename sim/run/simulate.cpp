#include "sim/run/simulate.h"

#include "models/accelerator.h"
#include "models/dram/dram.h"
#include "sim/compiler/command_stream.h"
#include "sim/compiler/schedule/follow.h"
#include "sim/run/kernel_context.h"

namespace systolab {

Counters Simulation::total() const {
  Counters sum;
  for (const Counters& counters : ledger) sum += counters;
  return sum;
}

struct Testbed::Modules {
  Modules(const Machine& machine, const PerOperand<Count>& scratchpad_bytes, Count dram_bytes,
          bool with_values)
      : accelerator("accelerator", clock, machine, scratchpad_bytes, with_values),
        dram("dram", clock, machine.clock_mhz, machine.dram, dram_bytes, with_values) {
    accelerator.dram().bind(dram.socket);
  }

  Simulation run(const Plan& plan) {
    Simulation simulation{Ledger(plan.network.layers.size())};
    CommandStream commands(plan);
    accelerator.start(commands, simulation.ledger);
    sc_core::sc_start();
    if (!accelerator.finished() && !plan.schedule.commands.empty())
      refuse_deadlock(plan.schedule, accelerator.reached());
    if (!accelerator.finished())
      throw std::logic_error("the commands wait for each other, and none can run");
    simulation.standby = dram.standby();
    return simulation;
  }

  KernelContext context;
  // A cycle is always 1000 ticks of the kernel, so no clock rate is rounded to its resolution.
  Clock clock{sc_core::sc_time::from_value(1000)};
  Accelerator accelerator;
  Dram dram;
};

Testbed::Testbed(const Machine& machine) : machine_(machine) {}
Testbed::~Testbed() = default;

Simulation Testbed::time(const Plan& plan) {
  // Memories without contents can have any size for nothing.
  constexpr Count any = Count{1} << 59;
  if (modules_) modules_->dram.reset();
  if (!modules_)
    modules_ = std::make_unique<Modules>(machine_, PerOperand<Count>{{any, any, any}}, any, false);
  return modules_->run(plan);
}

Simulation simulate(const Plan& plan, Machine machine, const Probes& probes) {
  if (probes.frames.show) machine.detail = Detail::registers;
  Testbed::Modules modules(machine, plan.scratchpad_bytes, plan.dram_bytes,
                           static_cast<bool>(probes.load));
  if (probes.load) probes.load(modules.dram.contents());
  if (probes.stores) modules.accelerator.observe_stores(probes.stores);
  if (probes.bursts) modules.dram.observe(probes.bursts);
  modules.accelerator.observe_commands(probes.commands);
  modules.accelerator.observe_frames(probes.frames);
  Simulation simulation = modules.run(plan);
  if (probes.unload) probes.unload(modules.dram.contents());
  return simulation;
}

}  // namespace systolab

// The shared SystemC library refers to sc_main, which is never called when the kernel is started as
// above. This one is weak, so that a program's own takes its place.
extern "C" __attribute__((weak)) int sc_main(int, char**) { return 1; }
