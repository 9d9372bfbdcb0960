#include <numeric>

#include "sim/compiler/stream/step_stream.h"

namespace systolab {
namespace {

Count tiles_of(const VectorStep& step) {
  return std::inner_product(step.op.size.begin(), step.op.size.end(), step.tile.begin(), Count{1},
                            std::multiplies{}, ceil_div);
}

// The cores take the tiles in turn.
class VectorStream : public StepStream {
 public:
  VectorStream(const VectorStep& step, Emitter& emitter)
      : op_(step.op),
        step_(step),
        emitter_(emitter),
        origin_(op_.size.size(), 0),
        load_order_(op_.inputs.size()),
        outputs_(emitter.slots(step, Operand::output)),
        operations_(step.program.operations_per_output()) {
    // The inputs lie side by side in each slot.
    Buffer buffer = step.buffers[Operand::input];
    for (std::size_t input = 0; input < op_.inputs.size(); ++input) {
      buffer.tile_bytes = step.input_tile_bytes(input);
      inputs_.emplace_back(buffer, Slot{});
      buffer.address += buffer.tile_bytes;
    }
    std::iota(load_order_.begin(), load_order_.end(), 0);
    std::ranges::stable_sort(load_order_, {},
                             [&](std::size_t i) { return emitter.ready(step.inputs[i]); });
  }

  bool emit_tile() override {
    const Coordinates& tile = step_.tile;
    for (Count axis = std::ssize(tile) - 1, rest = number_; axis >= 0; --axis) {
      const Count tiles = ceil_div(op_.size[axis], tile[axis]);
      origin_[axis] = rest % tiles * tile[axis];
      rest /= tiles;
    }
    Vector vector{&step_.program, origin_, tile};
    vector.operations = operations_;
    Count first = op_.output.offset;
    TileAxes axes;
    for (std::size_t axis = 0; axis < tile.size(); ++axis) {
      vector.extent[axis] = std::min(tile[axis], op_.size[axis] - origin_[axis]);
      vector.operations *= vector.extent[axis];
      first += origin_[axis] * op_.output.strides[axis];
      axes.push_back({vector.extent[axis], op_.output.strides[axis], 0});
    }
    vector.inputs.resize(op_.inputs.size());
    for (const std::size_t i : load_order_) vector.inputs[i] = input(i, vector.extent);
    Readout results{.slot = vector.output = outputs_.find(number_).slot};
    if (step_.output_stage) {
      results.stage = &*step_.output_stage;
      results.first_channel = origin_.end()[-2] * op_.size.back() + origin_.back();
      results.channels = vector.extent.end()[-2] * vector.extent.back();
    }
    emitter_.emit(std::move(vector));
    emitter_.write_output({step_.output, first, axes}, step_.program.output.storage, results);
    return (number_ += emitter_.plan().cores) < count_;
  }

 private:
  Vector::Input input(std::size_t index, const Coordinates& extent) {
    const auto& [access, maps] = op_.inputs[index];
    Vector::Input read{{}, 0, Coordinates(extent.size(), 0), 1};
    Count first = access.offset;
    Count number = 0;  // of the tile; it does not change along an axis that the input repeats on
    TileAxes axes(extent.size());
    for (auto axis = std::ssize(extent) - 1; axis >= 0; --axis) {
      const IndexMap::Span span = maps[axis].span(origin_[axis], extent[axis]);
      const bool repeats = maps[axis].kind == IndexMap::Kind::broadcast;
      number = number * op_.size[axis] + (repeats ? 0 : origin_[axis]);
      first += span.first * access.strides[axis];
      axes[axis] = {span.count, access.strides[axis], 0};
      read.pitches[axis] = repeats ? 0 : read.elements;
      read.first -= span.first * read.pitches[axis];
      read.elements *= span.count;
    }

    if (step_.residence.kept_input == access.tensor) {
      const Layout& layout = emitter_.plan().tensors[access.tensor].chip->layout;
      read.slot = emitter_.kept_slot(access.tensor);
      read.first = layout.index_of(access.offset);
      std::ranges::transform(access.strides, read.pitches.begin(),
                             [&](Count stride) { return layout.step_of(stride); });
      return read;
    }
    const TileSlots::Found found = inputs_[index].find(number);
    read.slot = found.slot;
    if (found.is_new) emitter_.load(Operand::input, {access.tensor, first, axes}, found.slot);
    return read;
  }

  const VectorOp& op_;
  const VectorStep& step_;
  Emitter& emitter_;
  Coordinates origin_;
  std::vector<std::size_t> load_order_;  // what has been in DRAM longest goes first
  std::vector<TileSlots> inputs_;
  TileSlots outputs_;
  const Count operations_;
  const Count count_ = tiles_of(step_);
  Count number_ = emitter_.core();
};

}  // namespace

Count cores_of(const VectorStep& step, const Plan& plan) {
  return std::min(plan.cores, tiles_of(step));
}

std::unique_ptr<StepStream> stream_of(const VectorStep& step, Emitter& emitter) {
  return std::make_unique<VectorStream>(step, emitter);
}

}  // namespace systolab
