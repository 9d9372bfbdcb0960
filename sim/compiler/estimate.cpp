#include "sim/compiler/estimate.h"

namespace systolab {
namespace {

constexpr std::array read_operands{Operand::input, Operand::weight};

// Until the first Compute can start.
double head(const TiledWork& work, const Pipe& pipe) {
  const double inputs = work.tile_bytes[Operand::input];
  return pipe.latency + pipe.time(inputs + work.tile_bytes[Operand::weight], inputs > 0 ? 2 : 1);
}

// From the end of a Compute until a share of the outputs has left.
double store_time(const TiledWork& work, const Pipe& pipe, double share) {
  const double to_dram =
      work.stored_bytes > 0 ? pipe.latency + pipe.time(work.stored_bytes * share, 1) : 0;
  return std::max(to_dram, work.move_cycles * share);
}

}  // namespace

Pipe::Pipe(const Machine& machine) : cycles_per_byte(1 / machine.dram_peak_bytes_per_cycle()) {
  const DramConfig& dram = machine.dram;
  if (dram.kind == DramKind::fixed) latency = static_cast<double>(dram.latency_cycles);
  if (dram.kind != DramKind::banked) return;
  const DramDevice& device = dram.device;
  const auto cycles = [&](Count clocks) {
    return static_cast<double>(clocks) * dram.cycles_per_clock(machine.clock_mhz);
  };
  cycles_per_byte /= 1 - cycles(device.tRFC + device.tRP + device.tRCD) / cycles(device.tREFI);
  latency = cycles(device.tRCD + device.CL);
  per_transfer = cycles(device.burst_clocks) / 2;
  per_store = cycles(device.CL + device.burst_clocks + device.tWTR_L);
}

double least_cycles(const TiledWork& work, const Pipe& pipe) {
  const double traffic =
      work.pass_bytes[Operand::input] + work.pass_bytes[Operand::weight] + work.stored_bytes;
  return std::max(
      head(work, pipe) + work.array_cycles + work.drain + store_time(work, pipe, work.last_share),
      pipe.time(traffic, 0));
}

// The run is a pipeline, and takes as long as its slowest loop: the array with the slots of its
// operands, the array with the slots of its outputs, or the DRAM.
Estimate estimate(const TiledWork& work, const LoopOrder& order, const Pipe& pipe) {
  Estimate result;
  PerOperand<double> loads;
  PerOperand<double> load_time;  // of one
  double output_tiles = 0;
  for (const Operand operand : all_operands) {
    const double tiles = work.steps / static_cast<double>(work.tiles[reuse_dim[operand]]);
    auto times = static_cast<double>(passes(operand, order, work.tiles, work.slots[operand]));
    if (operand == Operand::output) {
      output_tiles = tiles;
      times -= 1;
    }
    if (times == 0 || work.pass_bytes[operand] == 0) continue;
    result.loaded_bytes[operand] = times * work.pass_bytes[operand];
    loads[operand] = times * tiles;
    load_time[operand] = pipe.time(work.pass_bytes[operand] / tiles, 1);
  }
  const double spills = loads[Operand::output];
  const double stores = output_tiles + spills;
  const double written = work.stored_bytes + result.loaded_bytes[Operand::output];
  const double storing = written > 0 ? pipe.time(written, stores) + stores * pipe.per_store : 0;
  const double reloading = spills * load_time[Operand::output];
  result.dram_bytes = result.loaded_bytes.sum() + written;

  // Steps load both operands, the one that changes more often, or neither.
  const double compute = work.array_cycles / work.steps;
  const double every_step = stores >= work.steps ? (storing + reloading) / work.steps : 0;
  const bool inputs_often = loads[Operand::input] >= loads[Operand::weight];
  const Operand often = inputs_often ? Operand::input : Operand::weight;
  const Operand seldom = inputs_often ? Operand::weight : Operand::input;
  const auto step_time = [&](bool both) {
    const double loading = load_time[often] + (both ? load_time[seldom] : 0);
    double time = std::max(compute, loading + every_step);
    double exposed = 0;
    for (const Operand operand : read_operands) {
      if ((operand == seldom && !both) || loads[operand] == 0) continue;
      const double wait = work.read_lag[operand] + pipe.latency;
      if (work.slots[operand] == 1) {
        exposed += load_time[operand];
        time = std::max(time, compute + wait + exposed);
      } else {
        // A load has two steps' time; but in a queue behind the other operand's, it shares them.
        const double queued =
            operand == often && both && 2 * loads[seldom] <= work.steps ? load_time[often] : 0;
        time = std::max(time, queued > 0 ? wait + loading + queued - std::max(compute, queued)
                                         : (compute + wait + loading) / 2);
      }
    }
    return time;
  };
  const double usual = step_time(2 * loads[seldom] > work.steps);
  double busy = work.array_cycles + std::max(0.0, loads[seldom] - 1) * (step_time(true) - compute) +
                (loads[often] - std::max(1.0, loads[seldom])) * (step_time(false) - compute);

  // A Store holds the DRAM, and so delays the loads behind it.
  if (stores < work.steps && 2 * loads[often] > work.steps) {
    const double loading =
        load_time[often] + (2 * loads[seldom] > work.steps ? load_time[seldom] : 0);
    busy += (stores - 1) *
            std::max(0.0, storing / stores + 2 * loading + pipe.latency + work.drain - 3 * usual);
  }

  // An output slot is busy while its tile is computed, drains and leaves, and while it is reloaded.
  const auto slots = static_cast<double>(work.slots[Operand::output]);
  if (stores > slots) {
    const double leaving =
        spills > 0 ? pipe.latency + storing / stores : store_time(work, pipe, 1 / stores);
    const double away = work.drain + leaving + (reloading + spills * pipe.latency) / stores;
    const double computing = slots == 1 && stores < work.steps
                                 ? busy - (stores - 1) * std::min(away, usual - compute)
                             : stores < work.steps ? busy
                                                   : work.array_cycles;
    busy = std::max(
        busy, (computing + (stores - slots) * away + (slots - 1) * computing / stores) / slots);
  }

  const double tail = work.drain + store_time(work, pipe, work.last_share);
  const double reading = pipe.time(result.loaded_bytes.sum(), loads.sum());
  // While the last Compute runs, the DRAM has at most the Store before it to do.
  const double last_stores = std::min(2.0, stores) * storing / stores;
  const double streaming =
      pipe.latency + reading + storing - last_stores + std::max(work.last_step + tail, last_stores);
  const double loads_first = pipe.latency + reading + work.last_step + tail;
  result.cycles =
      std::max({head(work, pipe) + busy + tail, streaming, loads_first, work.move_cycles});
  return result;
}

}  // namespace systolab
