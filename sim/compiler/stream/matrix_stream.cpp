#include "sim/compiler/stream/matrix_stream.h"

#include "sim/compiler/sparse_weights.h"
#include "sim/compiler/tile.h"

namespace systolab {
namespace {

// The part of a GEMM that one core takes.
Tile share_of(const MatrixOp& op, Count core) {
  Tile share;
  for (auto loop = all_loops.rbegin(); loop != all_loops.rend(); ++loop) {
    const Count parts = ceil_div(op.size[*loop], op.share()[*loop]);
    share.first[*loop] = core % parts * op.share()[*loop];
    share.extent[*loop] = std::min(op.share()[*loop], op.size[*loop] - share.first[*loop]);
    core /= parts;
  }
  return share;
}

// Goes through the tiles of a part of a loop nest.
class TileWalk : public Tile {
 public:
  TileWalk(const Tile& whole, const Box& tile, const LoopOrder& order)
      : Tile{whole.first, {}},
        tiles(tile_counts(whole.extent, tile)),
        whole_(whole),
        tile_(tile),
        order_(order) {
    std::ranges::transform(tile.items, whole.extent.items, extent.items.begin(), std::ranges::min);
  }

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

  PerDim<Count> index, tiles;

 private:
  bool advance(Loop loop) {
    const Count end = whole_.first[loop] + whole_.extent[loop];
    const bool more = first[loop] + tile_[loop] < end;
    first[loop] = more ? first[loop] + tile_[loop] : whole_.first[loop];
    extent[loop] = std::min(tile_[loop], end - first[loop]);
    return more;
  }

  const Tile whole_;
  const Box& tile_;
  LoopOrder order_;
};

class MatrixStream : public StepStream {
 public:
  MatrixStream(const MatrixOp& op, const Step& step, Emitter& emitter)
      : op_(op),
        step_(step),
        emitter_(emitter),
        walk_(op.core_share ? share_of(op, emitter.core()) : Tile{{}, op.size}, step.mapping.tile,
              step.mapping.order),
        inputs_(emitter.buffers(Operand::input, step.regions[Operand::input])),
        weights_(emitter.weight_buffers(op, step)),
        outputs_(emitter.buffers(Operand::output, step.regions[Operand::output])),
        spills_(passes(Operand::output, step.mapping.order, walk_.tiles,
                       step.regions[Operand::output].slots) > 1) {}

  Count sharers() const override { return shares_of(op_.size, op_.share()); }
  const Tile* tile() const override { return &walk_; }

  bool emit_tile() override {
    // The weights go first: they need not wait for the layer before.
    const Buffers::Found weights = weights_.find(walk_.tile_of(Operand::weight));
    if (weights.is_new) load_weights(walk_, op_, weights.slot, emitter_);

    const Access<Box>& input = op_.operands[Operand::input];
    const Buffers::Found inputs = step_.kept_input
                                      ? Buffers::Found{emitter_.kept_slot(input.tensor), false}
                                      : inputs_.find(walk_.tile_of(Operand::input));
    const Tile read = op_.sparse ? op_.sparse->input_tile(walk_) : walk_;
    const Im2col reader = step_.kept_input ? read_in_place(read, input, op_.slides,
                                                           emitter_.plan().tensors[input.tensor])
                                           : load_inputs(read, input, op_.slides, inputs, emitter_);
    const Slot sums = outputs_.find(walk_.tile_of(Operand::output)).slot;
    Compute compute = compute_of(walk_, op_, step_, reader, {{inputs.slot, weights.slot, sums}});
    compute.accumulate = walk_.index[Dim::k] > 0;
    if (op_.sparse) {
      const Plan& plan = emitter_.plan();
      compute.sparse = std::make_shared<const SparseTile>(sparse_tile(
          walk_, op_, {plan.array, dataflow_specs[compute.mode.dataflow]}, plan.has_values));
      compute.mode.selector_inputs = op_.sparse->pattern.block;
    }

    if (walk_.index[Dim::k] != pass_) {
      pass_ = walk_.index[Dim::k];
      spilled_ = std::exchange(pass_start_, emitter_.stores());
    }
    const auto spill = [&] {
      const Count place = walk_.index[Dim::m] * walk_.tiles[Dim::n] + walk_.index[Dim::n];
      return spill_of(
          walk_, step_, sums,
          step_.spill_address + emitter_.core() * step_.spill_bytes + place * sums.bytes);
    };
    // Partial sums come back in the order in which the pass before stored them.
    if (spills_ && compute.accumulate) emitter_.emit(reload_of(spill()), ++spilled_);
    emitter_.emit(compute);
    if (walk_.index[Dim::k] + 1 == walk_.tiles[Dim::k]) {
      store_outputs(walk_, op_, step_, sums, emitter_);
    } else if (spills_) {
      emitter_.emit(spill());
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
        walk_({{}, op.size}, step.mapping.tile, {Dim::n, Dim::m, Dim::k}),
        inputs_(emitter.buffers(Operand::input, step.regions[Operand::input])),
        sharers_(std::min(emitter.plan().cores, shares_of(op.size, step.mapping.tile))) {
    skip(emitter.core());
  }

  Count sharers() const override { return sharers_; }

  const Tile* tile() const override { return &walk_; }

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
    return skip(sharers_);
  }

 private:
  // The cores take the tiles in turn.
  bool skip(Count tiles) { return tiles == 0 || (walk_.advance() && skip(tiles - 1)); }

  const Im2colOp& op_;
  Emitter& emitter_;
  TileWalk walk_;
  Buffers inputs_;
  const Count sharers_;
};

}  // namespace

std::unique_ptr<StepStream> stream_of(const MatrixOp& op, const Step& step, Emitter& emitter) {
  if (emitter.core() >= shares_of(op.size, op.share())) return nullptr;
  return std::make_unique<MatrixStream>(op, step, emitter);
}

std::unique_ptr<StepStream> stream_of(const Im2colOp& op, const Step& step, Emitter& emitter) {
  if (emitter.core() >= shares_of(op.size, step.mapping.tile)) return nullptr;
  return std::make_unique<Im2colStream>(op, step, emitter);
}

}  // namespace systolab
