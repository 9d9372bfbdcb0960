#include "sim/compiler/vector_tiles.h"

#include <numeric>

#include "sim/compiler/mapper/estimate.h"
#include "sim/compiler/mapper/splits.h"

namespace systolab {
namespace {

constexpr double tile_handicap = 0.004;

struct Reads {
  Count most = 0;    // positions of one tile
  double total = 0;  // of all tiles
};

Reads reads_along(const Reach& reach, Count outputs, Count tile) {
  if (reach.kind == Reach::Kind::same) return {tile, static_cast<double>(outputs)};
  if (reach.kind != Reach::Kind::taps)
    return {reach.size, static_cast<double>(reach.size * ceil_div(outputs, tile))};
  Reads reads;
  for (Count first = 0; first < outputs; first += tile) {
    const Count count = reach.span(first, std::min(tile, outputs - first)).count;
    reads = {std::max(reads.most, count), reads.total + static_cast<double>(count)};
  }
  return reads;
}

VectorTiling measure(const VectorProblem& problem, const Experiment& experiment, const Pipe& pipe,
                     const Coordinates& tile) {
  const VectorOp& op = problem.op;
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
  for (std::size_t i = 0; i < op.inputs.size(); ++i) {
    const int bits = problem.on_chip == op.inputs[i].access.tensor
                         ? 0
                         : precision_bits[problem.program.inputs[i].format.storage];
    Reads reads{1, 1};
    for (std::size_t axis = 0; axis < tile.size() && bits > 0; ++axis) {
      const Reads along = reads_along(op.inputs[i].reaches[axis], op.size[axis], tile[axis]);
      reads = {reads.most * along.most, reads.total * along.total};
    }
    tiling.input_bytes.push_back(bytes_of(reads.most, bits));
    tiling.dram_bytes += reads.total * bits / 8;
    if (bits > 0) loading += tiles * pipe.time(reads.total * bits / 8 / tiles);
  }
  const int bits = precision_bits[problem.program.output.storage];
  const Count stored = bytes_of(outputs, bits);
  tiling.output_bytes = bytes_of(tile_outputs, bits);
  tiling.dram_bytes += problem.output_to_dram ? static_cast<double>(stored) : 0;

  const bool double_buffering = experiment.mapping.double_buffering;
  const auto input_slots = static_cast<double>(
      slots_for(tiling.all_input_bytes(), problem.input_room, double_buffering));
  const auto output_slots =
      static_cast<double>(slots_for(tiling.output_bytes, problem.output_room, double_buffering));
  const double writing =
      problem.output_to_dram
          ? tiles * (pipe.time(static_cast<double>(stored) / tiles) + 2 * pipe.turn_around)
          : 0;
  const double moving =
      problem.output_on_chip ? experiment.machine.on_chip_cycles(outputs, stored) : 0;

  // Each of these is for one tile.
  const double compute =
      std::ceil(static_cast<double>(outputs * problem.program.operations_per_output()) / tiles /
                static_cast<double>(experiment.machine.vector_lanes));
  const double load = loading > 0 ? loading / tiles + pipe.latency : 0;
  const double store = std::max(moving / tiles, writing > 0 ? writing / tiles + pipe.latency : 0);
  // The cores take the tiles in turn.
  const double cores = std::min(tiles, static_cast<double>(experiment.machine.cores));
  const double step = std::max({compute, cores * (loading + writing) / tiles, moving / tiles,
                                (compute + load) / input_slots, (compute + store) / output_slots});
  tiling.cycles = (load + compute + store + (cores - 1) * (loading + writing) / tiles +
                   (std::ceil(tiles / cores) - 1) * step) *
                  (1 + tile_handicap * std::log2(tiles));
  if (input_slots == 0 || output_slots == 0)
    tiling.cycles = std::numeric_limits<double>::infinity();
  return tiling;
}

}  // namespace

Count VectorTiling::all_input_bytes() const {
  return std::accumulate(input_bytes.begin(), input_bytes.end(), Count{0});
}

VectorTiling tile_vector_op(const VectorProblem& problem, const Experiment& experiment) {
  const Pipe pipe(experiment.machine, 1);
  const VectorOp& op = problem.op;
  Coordinates tile = op.size;
  VectorTiling best = measure(problem, experiment, pipe, tile);
  for (std::size_t axis = 0; axis < tile.size(); ++axis) {
    if (op.inputs[0].reaches[axis].kind == Reach::Kind::whole) continue;
    for (const Count tiles : tile_count_series(op.size[axis])) {
      const Count side = ceil_div(op.size[axis], tiles);
      if (std::exchange(tile[axis], side) == side) continue;
      VectorTiling tiling = measure(problem, experiment, pipe, tile);
      // Ever smaller tiles only get slower from here.
      if (tiling.cycles > 2 * best.cycles) return best;
      if (tiling.cycles < best.cycles || std::isinf(best.cycles)) best = std::move(tiling);
    }
  }
  return best;
}

Box tile_im2col_op(const Im2colOp& op, int bits, Count room) {
  // Whole rows of the matrix are long runs, so the rows give way first.
  constexpr Count most_elements = Count{1} << 18;
  Box tile = op.size;
  const auto fits = [&] {
    const GemmShape shape = gemm_shape(tile);
    return 2 * bytes_of(input_tile_elements(op.size, op.slides, tile), bits) <= room &&
           tile[Loop::group] * shape[Dim::m] * shape[Dim::k] <= most_elements;
  };
  for (const Loop loop :
       {Loop::batch, Loop::depth, Loop::height, Loop::width, Loop::group, Loop::channel,
        Loop::kernel_depth, Loop::kernel_height, Loop::kernel_width}) {
    while (tile[loop] > 1 && !fits()) tile[loop] = ceil_div(tile[loop], 2);
  }
  return tile;
}

}  // namespace systolab
