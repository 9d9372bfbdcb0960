#include "sim/compiler/stream/step_stream.h"
#include "sim/compiler/stream/tile_commands.h"
#include "sim/compiler/stream/tile_walk.h"

namespace systolab {
namespace {

// For each tile: load a part of the image, and store it as a part of the matrix.
class Im2colStream : public StepStream {
 public:
  Im2colStream(const Im2colStep& step, Emitter& emitter)
      : op_(step.op),
        emitter_(emitter),
        walk_({{}, op_.size}, step.tile, {Dim::n, Dim::m, Dim::k}),
        inputs_(emitter.slots(step, Operand::input)),
        cores_(cores_of(step, emitter.plan())) {
    skip(emitter.core());
  }

  const Tile* tile() const override { return &walk_; }

  bool emit_tile() override {
    const std::vector<PlannedTensor>& tensors = emitter_.plan().tensors;
    const auto [slot, is_new] = inputs_.find(walk_.tile_of(Operand::input));
    auto [part, reader] =
        InputTile(walk_, op_.input, op_.slides, tensors[op_.input.tensor].format, slot.address);
    if (is_new) emitter_.load(Operand::input, std::move(part), slot);
    reader.channels *= walk_.extent[Loop::group];  // the groups' columns follow each other too

    // The tile is a range of the matrix's rows, and of its columns.
    const Count width = op_.size[Loop::group] * gemm_shape(op_.size)[Dim::k];
    const Placement& matrix = *tensors[op_.matrix].dram;
    const Strided to{matrix.address,
                     matrix.precision,
                     start(Dim::m, 0) * width + start(Dim::k, walk_.first[Loop::group]),
                     {{reader.rows(), width}, {reader.columns(), 1}}};
    emitter_.emit(StoreIm2col{slot, reader, to});
    return skip(cores_);
  }

 private:
  // Where the tile starts along M or K, after `outer` whole ones.
  Count start(Dim dim, Count outer) const {
    const Sides first = sides_of(walk_.first, dim);
    const Sides size = sides_of(op_.size, dim);
    for (std::size_t axis = 0; axis < size.size(); ++axis) outer = outer * size[axis] + first[axis];
    return outer;
  }

  // The cores take the tiles in turn.
  bool skip(Count tiles) { return tiles == 0 || (walk_.advance() && skip(tiles - 1)); }

  const Im2colOp& op_;
  Emitter& emitter_;
  TileWalk walk_;
  TileSlots inputs_;
  const Count cores_;
};

}  // namespace

Count cores_of(const Im2colStep& step, const Plan& plan) {
  return std::min(plan.cores, count_tiles(step.op.size, step.tile));
}

std::unique_ptr<StepStream> stream_of(const Im2colStep& step, Emitter& emitter) {
  return std::make_unique<Im2colStream>(step, emitter);
}

}  // namespace systolab
