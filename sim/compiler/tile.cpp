#include "sim/compiler/tile.h"

namespace systolab {
namespace {

constexpr std::array unsliding_loops{Loop::batch, Loop::group, Loop::channel};  // of the inputs

}  // namespace

std::pair<Count, TileAxes> Tile::part_of(const Access<Box>& access,
                                         std::span<const Loop> loops) const {
  std::pair<Count, TileAxes> part{access.offset, {}};
  for (const Loop loop : loops) {
    part.first += first[loop] * access.strides[loop];
    part.second.push_back({extent[loop], access.strides[loop], 0});
  }
  return part;
}

Count Tile::elements(Operand operand) const {
  GemmShape shape = gemm_shape(extent);
  shape[reuse_dim[operand]] = extent[Loop::group];
  return shape[Dim::m] * shape[Dim::k] * shape[Dim::n];
}

bool indexes(Loop loop, Operand operand) {
  const Dim dim = loop == Loop::filter ? Dim::n : loop >= Loop::channel ? Dim::k : Dim::m;
  return loop == Loop::group || dim != reuse_dim[operand];
}

Im2col load_inputs(const Tile& tile, const Access<Box>& access, const Slides& slides,
                   const Buffers::Found& found, Emitter& emitter) {
  const NumberFormat& format = emitter.plan().tensors[access.tensor].format;
  auto [first, axes] = tile.part_of(access, unsliding_loops);
  Im2col reader{found.slot.address, format.storage, 0, tile.extent[Loop::batch]};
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
    first += read.first * access.strides[position];
    axes.insert(axes.begin() + 1, {read.count, read.step * access.strides[position], 0});
  }
  reader.batch_pitch = pitch;
  if (found.is_new) emitter.load(access.tensor, first, axes, found.slot);
  return reader;
}

Im2col read_in_place(const Tile& tile, const Access<Box>& access, const Slides& slides,
                     const PlannedTensor& tensor) {
  const Layout& layout = tensor.chip->layout;
  const auto pitch = [&](Loop loop) { return layout.step_of(access.strides[loop]); };
  Im2col reader{tensor.chip->address,
                tensor.format.storage,
                layout.index_of(tile.part_of(access, unsliding_loops).first),
                tile.extent[Loop::batch],
                pitch(Loop::batch),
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

void load_weights(const Tile& tile, const MatrixOp& op, const Slot& slot, Emitter& emitter) {
  const auto [first, axes] = tile.part_of(op.operands[Operand::weight], weight_loops);
  emitter.load(op.operands[Operand::weight].tensor, first, axes, slot);
}

Compute compute_of(const Tile& tile, const MatrixOp& op, const Step& step, const Im2col& input,
                   PerOperand<Slot> slots) {
  if (input.is_all_padding()) slots[Operand::input].bytes = 0;  // so that no Load waits for it
  return {
      .mode = {step.mapping.dataflow, step.number_format},
      .input = input,
      .n = tile.extent[Loop::filter],
      .groups = tile.extent[Loop::group],
      .pack = step.mapping.pack,
      .arithmetic = &step.arithmetic,
      .first_filter = tile.first[Loop::group] * op.size[Loop::filter] + tile.first[Loop::filter],
      .slots = slots};
}

void store_outputs(const Tile& tile, const MatrixOp& op, const Step& step, const Slot& slot,
                   Emitter& emitter) {
  auto [first, axes] = tile.part_of(op.operands[Operand::output], output_loops);
  first += tile.first[Loop::channel] / op.share()[Loop::channel] *
           op.operands[Operand::output].strides[Loop::channel];
  emitter.store(
      step, op.operands[Operand::output].tensor, first, axes, step.arithmetic.accumulator.storage,
      {.slot = slot,
       .stage = &step.stage,
       .first_channel = tile.first[Loop::group] * op.size[Loop::filter] + tile.first[Loop::filter],
       .channels = tile.extent[Loop::group] * tile.extent[Loop::filter]});
}

Store spill_of(const Tile& tile, const Step& step, const Slot& slot, Count address) {
  const auto sums_at = [&](Count place) {
    return Strided::dense(place, step.arithmetic.accumulator.storage,
                          tile.elements(Operand::output));
  };
  return {Traffic::partial_sums, slot, sums_at(slot.address), sums_at(address)};
}

Load reload_of(const Store& spill) {
  return {Traffic::partial_sums, spill.to, std::get<Strided>(spill.from), spill.slot};
}

}  // namespace systolab
