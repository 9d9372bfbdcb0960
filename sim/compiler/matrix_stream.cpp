#include "sim/compiler/matrix_stream.h"

namespace systolab {
namespace {

// Goes through the tiles of a loop nest.
class TileWalk {
 public:
  TileWalk(const Box& size, const Box& tile, const LoopOrder& order)
      : extent(tile), tiles(tile_counts(size, tile)), size_(size), tile_(tile), order_(order) {}

  bool advance() {
    for (auto dim = order_.rbegin(); dim != order_.rend(); ++dim) {
      const int outermost = static_cast<int>(*dim == Dim::m   ? Loop::batch
                                             : *dim == Dim::k ? Loop::channel
                                                              : Loop::filter);
      ++index[*dim];
      for (int loop = *dim == Dim::n ? outermost : outermost + 3; loop >= outermost; --loop) {
        if (advance(static_cast<Loop>(loop))) return true;
      }
      index[*dim] = 0;
    }
    return advance(Loop::group);
  }

  // A number for each distinct tile of an operand.
  Count tile_of(Operand operand) const {
    Count number = first[Loop::group];
    for (const Dim dim : all_dims) {
      if (dim != reuse_dim[operand]) number = number * tiles[dim] + index[dim];
    }
    return number;
  }

  // The tile's first element, and its axes along `loops`.
  std::pair<Count, TileAxes> part_of(const Access<Box>& access,
                                     std::initializer_list<Loop> loops) const {
    std::pair<Count, TileAxes> part{access.offset, {}};
    for (const Loop loop : loops) {
      part.first += first[loop] * access.strides[loop];
      part.second.push_back({extent[loop], access.strides[loop], 0});
    }
    return part;
  }

  Box first, extent;
  PerDim<Count> index, tiles;

 private:
  bool advance(Loop loop) {
    const bool more = first[loop] + tile_[loop] < size_[loop];
    first[loop] = more ? first[loop] + tile_[loop] : 0;
    extent[loop] = std::min(tile_[loop], size_[loop] - first[loop]);
    return more;
  }

  const Box& size_;
  const Box& tile_;
  LoopOrder order_;
};

// Loads the tile's inputs with their halo, as (batch, positions..., group, channel), unless they
// are there already, and sets the address generator up to read them.
Im2col load_inputs(const TileWalk& walk, const Access<Box>& access, const Slides& slides,
                   const Buffers::Found& found, Emitter& emitter) {
  const NumberFormat& format = emitter.plan().tensors[access.tensor].format;
  auto [first, axes] = walk.part_of(access, {Loop::batch, Loop::group, Loop::channel});
  Im2col reader{found.slot.address, format.storage, 0, walk.extent[Loop::batch]};
  reader.channels = reader.group_pitch = walk.extent[Loop::channel];
  reader.padding = format.zero;
  Count pitch = walk.extent[Loop::group] * reader.channels;
  for (int axis = 2; axis >= 0; --axis) {
    const Loop position = position_loops[axis];
    const Loop tap = kernel_loops[axis];
    const Slide& slide = slides[axis];
    const Footprint read(slide, walk.first[position], walk.extent[position], walk.first[tap],
                         walk.extent[tap]);
    reader.axes[axis] = {walk.extent[position],
                         walk.extent[tap],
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

// The address generator for inputs whose whole tensor is on chip.
Im2col read_in_place(const TileWalk& walk, const Access<Box>& access, const Slides& slides,
                     const PlannedTensor& tensor) {
  const Layout& layout = tensor.chip->layout;
  const auto pitch = [&](Loop loop) { return layout.step_of(access.strides[loop]); };
  Im2col reader{
      tensor.chip->address,
      tensor.format.storage,
      layout.index_of(walk.part_of(access, {Loop::batch, Loop::group, Loop::channel}).first),
      walk.extent[Loop::batch],
      pitch(Loop::batch),
      {},
      walk.extent[Loop::channel],
      pitch(Loop::channel),
      pitch(Loop::group),
      tensor.format.zero};
  for (std::size_t axis = 0; axis < slides.size(); ++axis) {
    const Loop position = position_loops[axis];
    const Loop tap = kernel_loops[axis];
    const Slide& slide = slides[axis];
    reader.axes[axis] = {
        walk.extent[position],
        walk.extent[tap],
        slide.stride,
        slide.dilation,
        walk.first[position] * slide.stride + walk.first[tap] * slide.dilation - slide.padding,
        slide.size,
        pitch(position)};
  }
  return reader;
}

class MatrixStream : public StepStream {
 public:
  MatrixStream(const MatrixOp& op, const Step& step, Emitter& emitter)
      : op_(op),
        step_(step),
        emitter_(emitter),
        walk_(op.size, step.mapping.tile, step.mapping.order),
        inputs_(emitter.buffers(Operand::input, step.regions[Operand::input])),
        weights_(emitter.weight_buffers(op, step)),
        outputs_(emitter.buffers(Operand::output, step.regions[Operand::output])),
        spills_(passes(Operand::output, step.mapping.order, walk_.tiles,
                       step.regions[Operand::output].slots) > 1) {}

  bool emit_tile() override {
    Compute compute;
    compute.mode = {step_.mapping.dataflow, step_.number_format};
    compute.n = walk_.extent[Loop::filter];
    compute.groups = walk_.extent[Loop::group];
    compute.pack = step_.mapping.pack;
    compute.arithmetic = &step_.arithmetic;
    compute.first_filter =
        walk_.first[Loop::group] * op_.size[Loop::filter] + walk_.first[Loop::filter];
    compute.accumulate = walk_.index[Dim::k] > 0;

    // The weights go first: they need not wait for the layer before.
    const Buffers::Found weights = weights_.find(walk_.tile_of(Operand::weight));
    if (weights.is_new) {
      const auto [first, axes] = walk_.part_of(
          op_.operands[Operand::weight], {Loop::group, Loop::kernel_depth, Loop::kernel_height,
                                          Loop::kernel_width, Loop::channel, Loop::filter});
      emitter_.load(op_.operands[Operand::weight].tensor, first, axes, weights.slot);
    }
    const Access<Box>& input = op_.operands[Operand::input];
    if (step_.kept_input) {
      compute.slots[Operand::input] = emitter_.kept_slot(input.tensor);
      compute.input =
          read_in_place(walk_, input, op_.slides, emitter_.plan().tensors[input.tensor]);
    } else {
      const Buffers::Found found = inputs_.find(walk_.tile_of(Operand::input));
      compute.slots[Operand::input] = found.slot;
      compute.input = load_inputs(walk_, input, op_.slides, found, emitter_);
    }
    compute.slots[Operand::weight] = weights.slot;
    compute.slots[Operand::output] = outputs_.find(walk_.tile_of(Operand::output)).slot;

    if (walk_.index[Dim::k] != pass_) {
      pass_ = walk_.index[Dim::k];
      spilled_ = std::exchange(pass_start_, emitter_.stores());
    }
    const Slot& slot = compute.slots[Operand::output];
    const Precision sums = step_.arithmetic.accumulator.storage;
    const Count elements = compute.input.rows() * compute.groups * compute.n;
    const Strided in_slot = Strided::dense(slot.address, sums, elements);
    const Strided in_dram = Strided::dense(
        step_.spill_address +
            (walk_.index[Dim::m] * walk_.tiles[Dim::n] + walk_.index[Dim::n]) * slot.bytes,
        sums, elements);
    // Partial sums come back in the order in which the pass before stored them.
    if (spills_ && compute.accumulate)
      emitter_.emit(Load{Traffic::partial_sums, in_dram, in_slot, slot}, ++spilled_);
    emitter_.emit(compute);

    if (walk_.index[Dim::k] + 1 == walk_.tiles[Dim::k]) {
      const auto [first, axes] = walk_.part_of(
          op_.operands[Operand::output],
          {Loop::batch, Loop::depth, Loop::height, Loop::width, Loop::group, Loop::filter});
      emitter_.store(step_, op_.operands[Operand::output].tensor, first, axes, sums,
                     {.slot = slot,
                      .stage = &step_.stage,
                      .first_channel = compute.first_filter,
                      .channels = compute.groups * compute.n});
    } else if (spills_) {
      emitter_.emit(Store{Traffic::partial_sums, slot, in_slot, in_dram});
    }
    return walk_.advance();
  }

 private:
  const MatrixOp& op_;
  const Step& step_;
  Emitter& emitter_;
  TileWalk walk_;
  Buffers inputs_;
  Buffers& weights_;
  Buffers outputs_;
  const bool spills_;
  Count pass_ = -1;       // along K
  Count pass_start_ = 0;  // Stores before this pass
  Count spilled_ = 0;     // Stores up to that of the latest partial sums to come back
};

class Im2colStream : public StepStream {
 public:
  Im2colStream(const Im2colOp& op, const Step& step, Emitter& emitter)
      : op_(op),
        emitter_(emitter),
        walk_(op.size, step.mapping.tile, {Dim::n, Dim::m, Dim::k}),
        inputs_(emitter.buffers(Operand::input, step.regions[Operand::input])) {}

  bool emit_tile() override {
    const Buffers::Found found = inputs_.find(walk_.tile_of(Operand::input));
    Im2col reader = load_inputs(walk_, op_.input, op_.slides, found, emitter_);
    reader.channels *= walk_.extent[Loop::group];  // the groups' columns follow each other too

    // The tile is a range of the matrix's rows, and of its columns.
    const auto start = [&](Dim dim, Count outer) {
      const Sides first = sides_of(walk_.first, dim);
      const Sides size = sides_of(op_.size, dim);
      for (std::size_t axis = 0; axis < size.size(); ++axis)
        outer = outer * size[axis] + first[axis];
      return outer;
    };
    const Count width = op_.size[Loop::group] * gemm_shape(op_.size)[Dim::k];
    const Home& home = *emitter_.plan().tensors[op_.matrix].dram;
    const Strided to{home.address,
                     home.precision,
                     start(Dim::m, 0) * width + start(Dim::k, walk_.first[Loop::group]),
                     {{reader.rows(), width}, {reader.columns(), 1}}};
    emitter_.emit(Store{.traffic = Traffic::im2col,
                        .slot = found.slot,
                        .from = reader,
                        .to = to,
                        .tensor = op_.matrix});
    return walk_.advance();
  }

 private:
  const Im2colOp& op_;
  Emitter& emitter_;
  TileWalk walk_;
  Buffers inputs_;
};

}  // namespace

std::unique_ptr<StepStream> stream_of(const MatrixOp& op, const Step& step, Emitter& emitter) {
  return std::make_unique<MatrixStream>(op, step, emitter);
}

std::unique_ptr<StepStream> stream_of(const Im2colOp& op, const Step& step, Emitter& emitter) {
  return std::make_unique<Im2colStream>(op, step, emitter);
}

}  // namespace systolab
