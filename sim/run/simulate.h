// Runs a plan on the SystemC machine.
#pragma once

#include <functional>

#include "models/spec/command.h"
#include "models/spec/trace.h"
#include "sim/compiler/plan/plan.h"

namespace systolab {

// Each is optional, and costs nothing when it is left out.
struct Probes {
  // With `load` the run has values: it fills the DRAM, and `unload` reads it at the end.
  std::function<void(std::byte*)> load;
  std::function<void(const std::byte*)> unload;
  TileObserver tiles;
  std::function<void(Count address, bool write, Count clock)> bursts;
  CommandObserver commands;
  FrameObserver
      frames;  // of the first core; the arrays then run at the register level, whatever `detail` is
};

struct Simulation {
  Ledger ledger;
  DramStandby standby;

  Counters total() const;
};

Simulation simulate(const Plan& plan, Machine machine, const Probes& probes = {},
                    const PlanValues& values = no_values);

// One machine that times many plans in turn. Building the modules takes longer than a small plan.
class Testbed {
 public:
  explicit Testbed(const Machine& machine);
  ~Testbed();
  Testbed(const Testbed&) = delete;
  Testbed& operator=(const Testbed&) = delete;

  Simulation time(const Plan& plan);

  struct Modules;

 private:
  const Machine& machine_;
  std::unique_ptr<Modules> modules_;
};

}  // namespace systolab
