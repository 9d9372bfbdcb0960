#include "sim/run/simulate.h"

#include "models/chip.h"
#include "models/dram/dram.h"
#include "sim/compiler/stream/command_stream.h"
#include "sim/compiler/written/check.h"
#include "sim/run/kernel_context.h"

namespace systolab {

Counters Simulation::total() const {
  Counters sum;
  for (const Counters& counters : ledger) sum += counters;
  return sum;
}

struct Testbed::Modules {
  Modules(const Machine& machine, const PerMemory<Count>& scratchpad_bytes, Count dram_bytes,
          bool with_values)
      : chip("chip", clock, machine, scratchpad_bytes, with_values),
        dram("dram", clock, machine.clock_mhz, machine.dram, dram_bytes, with_values) {
    chip.dram().bind(dram.socket);
  }

  Simulation run(const Plan& plan, const PlanValues& values) {
    Simulation simulation{Ledger(plan.network.layers.size())};
    std::deque<CommandStream> commands;
    for (Accelerator& core : chip.cores)
      core.start(commands.emplace_back(plan, values, std::ssize(commands)), simulation.ledger);
    try {
      sc_core::sc_start();
    } catch (const sc_core::sc_report& report) {
      throw std::runtime_error(report.get_msg());  // the kernel wraps what a module throws
    }
    for (Accelerator& core : chip.cores) {
      if (core.finished()) continue;
      if (!plan.written.empty()) refuse_deadlock(plan.written, core.controller().reached());
      throw std::logic_error("the commands wait for each other, and none can run");
    }
    if (plan.cores > 1) average_cycles(simulation.ledger, plan.cores);
    simulation.standby = dram.standby();
    return simulation;
  }

  KernelContext context;
  // A cycle is always 1000 ticks of the kernel, so no clock rate is rounded to its resolution.
  Clock clock{sc_core::sc_time::from_value(1000)};
  Chip chip;
  Dram dram;
};

Testbed::Testbed(const Machine& machine) : machine_(machine) {}
Testbed::~Testbed() = default;

Simulation Testbed::time(const Plan& plan) {
  // Memories without contents can have any size for nothing.
  constexpr Count any = Count{1} << 59;
  if (modules_) modules_->dram.reset();
  PerMemory<Count> sizes;
  sizes.items.fill(any);
  if (!modules_) modules_ = std::make_unique<Modules>(machine_, sizes, any, false);
  return modules_->run(plan, no_values);
}

Simulation simulate(const Plan& plan, Machine machine, const Probes& probes,
                    const PlanValues& values) {
  if (probes.frames.show) machine.detail = Detail::registers;
  Testbed::Modules modules(machine, plan.scratchpad_bytes, plan.dram_bytes,
                           static_cast<bool>(probes.load));
  if (probes.load) probes.load(modules.dram.contents());

  if (probes.bursts) modules.dram.observe(probes.bursts);
  for (Count core = 0; core < machine.cores; ++core) {
    modules.chip.cores[core].observe_tiles(probes.tiles);
    if (!probes.commands) continue;
    modules.chip.cores[core].observe_commands([&probes, core](CommandSpan span) {
      span.core = core;
      probes.commands(span);
    });
  }
  modules.chip.cores[0].observe_frames(probes.frames);
  Simulation simulation = modules.run(plan, values);
  if (probes.unload) probes.unload(modules.dram.contents());
  return simulation;
}

}  // namespace systolab

// The shared SystemC library refers to sc_main, which is never called when the kernel is started as
// above. This one is weak, so that a program's own takes its place.
extern "C" __attribute__((weak)) int sc_main(int, char**) { return 1; }
