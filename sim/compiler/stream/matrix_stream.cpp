#include "sim/compiler/stream/sparse_tile.h"
#include "sim/compiler/stream/step_stream.h"
#include "sim/compiler/stream/tile_commands.h"
#include "sim/compiler/stream/tile_walk.h"

namespace systolab {
namespace {

// The part of a GEMM that one core takes.
Tile share_of(const LoweredMatrixOp& op, Count core) {
  if (!op.core_share) return {{}, op.size};
  Tile share;
  for (auto loop = all_loops.rbegin(); loop != all_loops.rend(); ++loop) {
    const Count parts = ceil_div(op.size[*loop], op.share()[*loop]);
    share.first[*loop] = core % parts * op.share()[*loop];
    share.extent[*loop] = std::min(op.share()[*loop], op.size[*loop] - share.first[*loop]);
    core /= parts;
  }
  return share;
}

// For each tile: load the operands that are not there yet, compute, and store what is complete.
class MatrixStream : public StepStream {
 public:
  MatrixStream(const MatrixStep& step, Emitter& emitter)
      : step_(step),
        emitter_(emitter),
        walk_(share_of(step.op, emitter.core()), step.mapping.tile, step.mapping.order),
        inputs_(emitter.slots(step, Operand::input)),
        weights_(emitter.weight_slots(step)),
        outputs_(emitter.slots(step, Operand::output)),
        spills_(passes(Operand::output, step.mapping.order, walk_.tiles,
                       step.buffers[Operand::output].slots) > 1),
        spill_address_(spills_ ? step.spill_address + emitter.core() * step.spill_bytes() : 0) {}

  const Tile* tile() const override { return &walk_; }

  bool emit_tile() override {
    // The weights go first: they need not wait for the layer before.
    const TileSlots::Found weights = weights_.find(walk_.tile_of(Operand::weight));
    if (weights.is_new) load_weights(walk_, step_, weights.slot, emitter_);
    const auto [inputs, reader] = bring_inputs();
    const Slot sums = outputs_.find(walk_.tile_of(Operand::output)).slot;

    Compute compute = compute_of(walk_, step_, reader, {{inputs, weights.slot, sums}});
    compute.accumulate = walk_.index[Dim::k] > 0;
    if (step_.op.sparse)
      skip_zeros(compute, walk_, step_.op, emitter_.plan().array, emitter_.has_values());
    if (spills_) reload_sums(sums);
    emitter_.emit(std::move(compute));

    if (walk_.index[Dim::k] + 1 == walk_.tiles[Dim::k]) {
      write_outputs(walk_, step_, sums, emitter_);
    } else if (spills_) {
      emitter_.emit(spill(sums));
    }
    return walk_.advance();
  }

 private:
  // Loads the tile's inputs if need be. Gives their slot, and the address generator that reads it.
  std::pair<Slot, Im2col> bring_inputs() {
    const LoweredMatrixOp& op = step_.op;
    const Access<Box>& access = op.operands[Operand::input];
    const PlannedTensor& tensor = emitter_.plan().tensors[access.tensor];
    const Tile read = op.channels().inputs_read(walk_);
    if (step_.residence.kept_input)
      return {emitter_.kept_slot(access.tensor), read_in_place(read, access, op.slides, tensor)};
    const auto [slot, is_new] = inputs_.find(walk_.tile_of(Operand::input));
    InputTile inputs(read, access, op.slides, tensor.format, slot.address);
    if (is_new) emitter_.load(Operand::input, std::move(inputs.part), slot);
    return {slot, inputs.reader};
  }

  Store spill(const Slot& sums) const {
    const Count place = walk_.index[Dim::m] * walk_.tiles[Dim::n] + walk_.index[Dim::n];
    return spill_of(walk_, step_, sums, spill_address_ + place * sums.bytes);
  }

  // A pass goes over all the outputs with one tile of K. Partial sums come back in the order in
  // which the pass before stored them, so each Load waits for one more Store than the last did.
  void reload_sums(const Slot& sums) {
    if (std::exchange(pass_, walk_.index[Dim::k]) != walk_.index[Dim::k])
      awaited_stores_ = std::exchange(stores_before_pass_, emitter_.count(Milestone::store_done));
    if (pass_ > 0) emitter_.emit(reload_of(spill(sums)))[Milestone::store_done] = ++awaited_stores_;
  }

  const MatrixStep& step_;
  Emitter& emitter_;
  TileWalk walk_;
  TileSlots inputs_;
  TileSlots& weights_;
  TileSlots outputs_;
  const bool spills_;
  const Count spill_address_;  // this core's
  Count pass_ = -1;
  Count stores_before_pass_ = 0;
  Count awaited_stores_ = 0;
};

}  // namespace

Count cores_of(const MatrixStep& step, const Plan& /*plan*/) { return step.op.cores(); }

std::unique_ptr<StepStream> stream_of(const MatrixStep& step, Emitter& emitter) {
  return std::make_unique<MatrixStream>(step, emitter);
}

}  // namespace systolab
