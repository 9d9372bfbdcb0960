#include "sim/compiler/stream/step_stream.h"
#include "sim/compiler/stream/tile_commands.h"

namespace systolab {
namespace {

// Each "tile" of this stream is one of the commands that the user wrote.
class WrittenStream : public StepStream {
 public:
  explicit WrittenStream(Emitter& emitter)
      : step_(*emitter.plan().steps[0].as<MatrixStep>()),
        emitter_(emitter),
        rest_(emitter.plan().written) {}

  const Tile* tile() const override { return &rest_[0].tile; }

  bool emit_tile() override {
    emit(rest_[0]);
    emitter_.commands.back().awaits = rest_[0].awaits;
    rest_ = rest_.subspan(1);
    return !rest_.empty();
  }

 private:
  InputTile inputs_of(const WrittenCommand& command) const {
    return {command.tile, step_.op.operands[Operand::input], step_.op.slides,
            step_.arithmetic.input, command.slots[Operand::input].address};
  }

  void emit(const WrittenCommand& command) {
    using enum WrittenCommand::Kind;
    const Tile& part = command.tile;
    const PerOperand<Slot>& slots = command.slots;
    const Store spill = spill_of(part, step_, slots[Operand::output], command.spill_address);
    switch (command.kind) {
      case load_inputs:
        emitter_.load(Operand::input, inputs_of(command).part, slots[Operand::input]);
        break;
      case load_weights:
        systolab::load_weights(part, step_, slots[Operand::weight], emitter_);
        break;
      case load_sums: emitter_.emit(reload_of(spill)); break;
      case compute: emitter_.emit(compute_for(command)); break;
      case store_sums: emitter_.emit(spill); break;
      case store_outputs: write_outputs(part, step_, slots[Operand::output], emitter_); break;
    }
  }

  Compute compute_for(const WrittenCommand& command) const {
    Compute compute = compute_of(command.tile, step_, inputs_of(command).reader, command.slots);
    compute.mode.dataflow = command.dataflow;
    compute.accumulate = command.adds;
    compute.pack = command.pack;
    return compute;
  }

  const MatrixStep& step_;
  Emitter& emitter_;
  std::span<const WrittenCommand> rest_;
};

}  // namespace

std::unique_ptr<StepStream> written_stream(Emitter& emitter) {
  return std::make_unique<WrittenStream>(emitter);
}

}  // namespace systolab
