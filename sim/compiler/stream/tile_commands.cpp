#include "sim/compiler/stream/tile_commands.h"

namespace systolab {
namespace {

constexpr std::array unsliding_loops{Loop::outer_m, Loop::group, Loop::channel};  // of the inputs

TensorPart part_of(const Tile& tile, const Access<Box>& access, std::span<const Loop> loops) {
  TensorPart part{access.tensor, access.offset, {}};
  for (const Loop loop : loops) {
    part.first += tile.first[loop] * access.strides[loop];
    part.axes.push_back({tile.extent[loop], access.strides[loop], 0});
  }
  return part;
}

// Among the filters of all the layer's groups.
Count first_filter(const Tile& tile, const MatrixOp& op) {
  return tile.first[Loop::group] * op.size[Loop::filter] + tile.first[Loop::filter];
}

}  // namespace

InputTile::InputTile(const Tile& tile, const Access<Box>& access, const Slides& slides,
                     const NumberFormat& format, Count address)
    : part(part_of(tile, access, unsliding_loops)),
      reader{address, format.storage, 0, tile.extent[Loop::outer_m]} {
  reader.channels = reader.group_pitch = tile.extent[Loop::channel];
  reader.padding = format.zero;
  Count pitch = tile.extent[Loop::group] * reader.channels;
  for (int axis = 2; axis >= 0; --axis) {
    const Loop position = position_loops[axis];
    const Loop tap = kernel_loops[axis];
    const Slide& slide = slides[axis];
    const Footprint read(slide, tile.first[position], tile.extent[position], tile.first[tap],
                         tile.extent[tap]);
    reader.axes[axis] = {tile.extent[position],
                         tile.extent[tap],
                         std::max<Count>(1, slide.stride / read.step),
                         slide.dilation / read.step,
                         (read.start - read.first) / read.step,
                         read.count,
                         pitch};
    pitch *= read.count;
    part.first += read.first * access.strides[position];
    part.axes.insert(part.axes.begin() + 1, {read.count, read.step * access.strides[position], 0});
  }
  reader.outer_m_pitch = pitch;
}

Im2col read_in_place(const Tile& tile, const Access<Box>& access, const Slides& slides,
                     const PlannedTensor& tensor) {
  const Layout& layout = tensor.chip->layout;
  const auto pitch = [&](Loop loop) { return layout.step_of(access.strides[loop]); };
  Im2col reader{tensor.chip->address,
                tensor.format.storage,
                layout.index_of(part_of(tile, access, unsliding_loops).first),
                tile.extent[Loop::outer_m],
                pitch(Loop::outer_m),
                {},
                tile.extent[Loop::channel],
                pitch(Loop::channel),
                pitch(Loop::group),
                tensor.format.zero};
  for (std::size_t axis = 0; axis < slides.size(); ++axis) {
    const Loop position = position_loops[axis];
    const Loop tap = kernel_loops[axis];
    const Slide& slide = slides[axis];
    reader.axes[axis] = {
        tile.extent[position],
        tile.extent[tap],
        slide.stride,
        slide.dilation,
        tile.first[position] * slide.stride + tile.first[tap] * slide.dilation - slide.padding,
        slide.size,
        pitch(position)};
  }
  return reader;
}

void load_weights(const Tile& tile, const MatrixStep& step, const Slot& slot, Emitter& emitter) {
  emitter.load(Operand::weight, part_of(tile, step.op.operands[Operand::weight], weight_loops),
               slot);
}

Compute compute_of(const Tile& tile, const MatrixStep& step, const Im2col& input,
                   PerOperand<Slot> slots) {
  if (input.is_all_padding()) slots[Operand::input].bytes = 0;  // so that no Load waits for it
  return {.mode = {step.mapping.dataflow, step.number_format},
          .input = input,
          .n = tile.extent[Loop::filter],
          .groups = tile.extent[Loop::group],
          .pack = step.mapping.pack,
          .arithmetic = &step.arithmetic,
          .first_filter = first_filter(tile, step.op),
          .slots = slots};
}

void write_outputs(const Tile& tile, const MatrixStep& step, const Slot& slot, Emitter& emitter) {
  const Access<Box>& outputs = step.op.operands[Operand::output];
  TensorPart part = part_of(tile, outputs, output_loops);
  // Cores that share K each have outputs of their own.
  part.first +=
      tile.first[Loop::channel] / step.op.share()[Loop::channel] * outputs.strides[Loop::channel];
  emitter.write_output(std::move(part), step.arithmetic.accumulator.storage,
                       {.slot = slot,
                        .stage = step.output_stage ? &*step.output_stage : nullptr,
                        .first_channel = first_filter(tile, step.op),
                        .channels = tile.extent[Loop::group] * tile.extent[Loop::filter]});
}

Store spill_of(const Tile& tile, const MatrixStep& step, const Slot& slot, Count address) {
  const auto sums_at = [&](Count place) {
    return Strided::dense(place, step.arithmetic.accumulator.storage,
                          tile.elements(Operand::output));
  };
  return {Traffic::partial_sums, {slot, sums_at(slot.address)}, sums_at(address)};
}

Load reload_of(const Store& spill) {
  return {Operand::output, Traffic::partial_sums, spill.to, spill.from.elements, spill.from.slot};
}

}  // namespace systolab
