#include "sim/compiler/mapper/vector_tiles.h"

#include "sim/compiler/mapper/estimate.h"
#include "sim/compiler/mapper/splits.h"

namespace systolab {
namespace {

constexpr double tile_handicap = 0.004;

VectorTiling measure(const Plan& plan, const VectorStep& step, const Experiment& experiment,
                     const DramPipe& pipe, const Coordinates& tile) {
  const VectorOp& op = step.op;
  VectorTiling tiling{tile};
  double tiles = 1;
  Count outputs = 1;
  Count tile_outputs = 1;
  for (std::size_t axis = 0; axis < tile.size(); ++axis) {
    tiles *= static_cast<double>(ceil_div(op.size[axis], tile[axis]));
    outputs *= op.size[axis];
    tile_outputs *= tile[axis];
  }
  double loading = 0;
  Count input_bytes = 0;
  for (std::size_t input = 0; input < op.inputs.size(); ++input) {
    const int bits = step.slot_bits(input);
    if (bits == 0) continue;
    const VectorStep::Reads reads = step.reads(input, tile);
    input_bytes += bytes_of(reads.most, bits);
    tiling.dram_bytes += reads.total * bits / 8;
    loading += tiles * pipe.time(reads.total * bits / 8 / tiles);
  }
  const int bits = precision_bits[step.program.output.storage];
  const Count stored = bytes_of(outputs, bits);

  tiling.dram_bytes += step.residence.stores_output ? static_cast<double>(stored) : 0;

  const bool double_buffering = experiment.mapping.double_buffering;
  const auto input_slots = static_cast<double>(
      slots_for(input_bytes, plan.room_for(step, Operand::input), double_buffering));
  const auto output_slots = static_cast<double>(slots_for(
      bytes_of(tile_outputs, bits), plan.room_for(step, Operand::output), double_buffering));
  const double writing =
      step.residence.stores_output
          ? tiles * (pipe.time(static_cast<double>(stored) / tiles) + 2 * pipe.turn_around)
          : 0;
  const double moving =
      step.residence.keeps_output ? experiment.machine.on_chip_cycles(outputs, stored) : 0;

  // Each of these is for one tile.
  const double compute =
      std::ceil(static_cast<double>(outputs * step.program.operations_per_output()) / tiles /
                static_cast<double>(experiment.machine.vector_lanes));
  const double load = loading > 0 ? loading / tiles + pipe.latency : 0;
  const double store = std::max(moving / tiles, writing > 0 ? writing / tiles + pipe.latency : 0);
  // The cores take the tiles in turn.
  const double cores = std::min(tiles, static_cast<double>(experiment.machine.cores));
  const double period =
      std::max({compute, cores * (loading + writing) / tiles, moving / tiles,
                (compute + load) / input_slots, (compute + store) / output_slots});
  tiling.cycles = (load + compute + store + (cores - 1) * (loading + writing) / tiles +
                   (std::ceil(tiles / cores) - 1) * period) *
                  (1 + tile_handicap * std::log2(tiles));
  if (input_slots == 0 || output_slots == 0)
    tiling.cycles = std::numeric_limits<double>::infinity();
  return tiling;
}

}  // namespace

VectorTiling best_tiling(const Plan& plan, const VectorStep& step, const Experiment& experiment) {
  const DramPipe pipe(experiment.machine, 1);
  const VectorOp& op = step.op;
  Coordinates tile = op.size;
  VectorTiling best = measure(plan, step, experiment, pipe, tile);
  for (std::size_t axis = 0; axis < tile.size(); ++axis) {
    if (op.inputs[0].maps[axis].kind == IndexMap::Kind::whole) continue;
    for (const Count tiles : tile_count_series(op.size[axis])) {
      const Count side = ceil_div(op.size[axis], tiles);
      if (std::exchange(tile[axis], side) == side) continue;
      VectorTiling tiling = measure(plan, step, experiment, pipe, tile);
      // Ever smaller tiles only get slower from here.
      if (tiling.cycles > 2 * best.cycles) return best;
      if (tiling.cycles < best.cycles || std::isinf(best.cycles)) best = std::move(tiling);
    }
  }
  return best;
}

Box best_tile(const Plan& plan, const Im2colStep& step) {
  // The tile gets fewer rows before it gets shorter ones, since whole rows are long runs in DRAM.
  constexpr Count most_elements = Count{1} << 18;
  Box tile = step.op.size;
  const auto fits = [&] {
    const GemmShape shape = gemm_shape(tile);
    return 2 * step.input_bytes(plan, tile) <= plan.room_for(step, Operand::input) &&
           tile[Loop::group] * shape[Dim::m] * shape[Dim::k] <= most_elements;
  };
  for (const Loop loop :
       {Loop::outer_m, Loop::depth, Loop::height, Loop::width, Loop::group, Loop::channel,
        Loop::kernel_depth, Loop::kernel_height, Loop::kernel_width}) {
    while (tile[loop] > 1 && !fits()) tile[loop] = ceil_div(tile[loop], 2);
  }
  return tile;
}

}  // namespace systolab
