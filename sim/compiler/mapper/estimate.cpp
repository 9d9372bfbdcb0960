#include "sim/compiler/mapper/estimate.h"

namespace systolab {
namespace {

// Until the first Compute can start.
double head(const TiledWork& work, const DramPipe& pipe) {
  double bytes = 0;
  for (const Operand operand : {Operand::input, Operand::weight})
    bytes += work.pass_bytes[operand] * work.share(operand, &TiledWork::Loop::usual);
  return pipe.first_row + pipe.latency + bytes * pipe.cycles_per_byte;
}

// From the end of a Compute until a share of the outputs has left.
double store_time(const TiledWork& work, const DramPipe& pipe, double share) {
  const double to_dram =
      work.stored_bytes > 0 ? pipe.latency + work.stored_bytes * share * pipe.cycles_per_byte : 0;
  return std::max(to_dram, work.move_cycles * share);
}

double tail(const TiledWork& work, const DramPipe& pipe) {
  return work.drain + store_time(work, pipe, work.share(Operand::output, &TiledWork::Loop::last));
}

}  // namespace

DramPipe::DramPipe(const Machine& machine, Count cores)
    : cycles_per_byte(static_cast<double>(cores) / machine.memory_bytes_per_cycle()) {
  const DramConfig& dram = machine.dram;
  if (dram.kind == DramKind::fixed) latency = static_cast<double>(dram.latency_cycles);
  if (dram.kind != DramKind::banked) return;
  const DramDevice& device = dram.device;
  const auto cycles = [&](Count clocks) {
    return static_cast<double>(clocks) * dram.cycles_per_clock(machine.clock_mhz);
  };
  refresh_interval = cycles(device.tREFI);
  refresh_stall = cycles(device.tRFC + device.tRP + device.tRCD);
  latency = cycles(device.CL);
  first_row = cycles(device.tRCD);
  burst_bytes = device.burst_bytes;
  turn_around = cycles(device.CL + device.tWTR_L + device.tRTRS) / 2;
}

double TiledWork::share(Operand operand, Tile Loop::*part) const {
  double product = (groups.*part).share;
  for (const Dim dim : all_dims)
    product *= dim == reuse_dim[operand] ? 1 : (loops[dim].*part).share;
  return product;
}

double least_cycles(const TiledWork& work, const DramPipe& pipe) {
  const double traffic =
      work.pass_bytes[Operand::input] + work.pass_bytes[Operand::weight] + work.stored_bytes;
  return std::max(head(work, pipe) + work.array_cycles + tail(work, pipe),
                  pipe.with_refresh(traffic * pipe.cycles_per_byte));
}

Estimate bound(const TiledWork& work, const LoopOrder& order, const DramPipe& pipe) {
  Estimate result;
  const PerDim<Count> tiles = work.tiles();
  double busy = work.array_cycles;
  double reading = 0;
  double writing = 0;
  for (const Operand operand : all_operands) {
    const double distinct = work.computes / static_cast<double>(tiles[reuse_dim[operand]]);
    const auto times = static_cast<double>(passes(operand, order, tiles, work.slots[operand]));
    const bool is_output = operand == Operand::output;
    const double loads = (is_output ? times - 1 : times) * distinct;
    const double transfer = pipe.time(work.pass_bytes[operand] / distinct);
    result.loaded_bytes[operand] = work.pass_bytes[operand] * (is_output ? times - 1 : times);
    reading += loads * transfer;
    if (work.pass_bytes[operand] == 0) continue;

    // The slots take turns. Each is in use by the array, or away being emptied and filled.
    double away =
        loads * (pipe.latency + transfer +
                 (is_output ? pipe.latency + transfer + work.drain : work.read_lag[operand]));
    if (is_output) {
      away += distinct * (work.drain + store_time(work, pipe, 1 / distinct));
      writing = loads * transfer + distinct * pipe.time(work.stored_bytes / distinct);
    }
    const auto slots = static_cast<double>(work.slots[operand]);
    busy = std::max(
        busy, (work.array_cycles + away * std::max(0.0, 1 - slots / (times * distinct))) / slots);
  }
  result.dram_bytes =
      result.loaded_bytes.sum() + result.loaded_bytes[Operand::output] + work.stored_bytes;

  double last_compute = work.groups.last.cycles;
  for (const Dim dim : all_dims) last_compute *= work.loops[dim].last.cycles;
  const double streaming = pipe.first_row + pipe.latency +
                           std::max(pipe.with_refresh(reading + writing),
                                    pipe.with_refresh(reading) + last_compute + tail(work, pipe));
  result.cycles =
      std::max({head(work, pipe) + busy + tail(work, pipe), streaming, work.move_cycles});
  return result;
}

}  // namespace systolab
