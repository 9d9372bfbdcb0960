// How a GEMM is shared out among the cores (docs/cores.md).
#include <cmath>

#include "models/dataflow/laws.h"
#include "sim/compiler/lowering/lower.h"

#include "sim/workload/view.h"

namespace systolab {
namespace {

// Tries every way to spread the factors of the cores over the loops, by a closed-form estimate.
class ShareSearch {
 public:
  ShareSearch(const LoweredMatrixOp& op, const Graph& graph, const Experiment& experiment,
              int layer)
      : op_(op),
        experiment_(experiment),
        formats_(experiment.precision.of_layer(graph.layers[layer].name)),
        best_(op.size) {
    const bool samples_are_groups = graph.layers[layer].batch_adds_groups;
    const CoreSplit split = experiment.mapping.split;
    const auto allow = [&](CoreSplit kind, Loop loop, Count most) {
      if ((split == kind || split == CoreSplit::automatic) && most > 1)
        loops_.emplace_back(loop, most);
    };
    if (split == CoreSplit::batch)
      allow(split, samples_are_groups ? Loop::group : Loop::outer_m, experiment.batch);
    for (const Loop loop : {Loop::outer_m, Loop::depth, Loop::height, Loop::width})
      allow(CoreSplit::m, loop, op.size[loop]);
    for (const Loop loop : {Loop::group, Loop::filter}) allow(CoreSplit::n, loop, op.size[loop]);
    if (!op.sparse && !graph.tensors[op.operands[Operand::output].tensor].holds_partial_sums)
      allow(CoreSplit::k, Loop::channel, op.size[Loop::channel]);
  }

  Box run() {
    visit(0, experiment_.machine.cores, op_.size);
    return best_;
  }

 private:
  void visit(std::size_t index, Count cores, Box share) {
    if (index == loops_.size()) return consider(share);
    const auto [loop, most] = loops_[index];
    for (Count parts = 1, before = 0; parts <= cores && before < most; ++parts) {
      if (cores % parts != 0) continue;
      share[loop] = ceil_div(op_.size[loop], std::min(before = parts, most));
      visit(index + 1, cores / parts, share);
    }
  }

  // A split that was asked for takes as many cores as it can.
  void consider(const Box& share) {
    // A tile of several groups holds all of their filters.
    if (share[Loop::group] > 1 && share[Loop::filter] < op_.size[Loop::filter]) return;
    const Count cores = count_tiles(op_.size, share);
    const std::pair cost{experiment_.mapping.split == CoreSplit::automatic ? 0 : -cores,
                         cycles(share, static_cast<double>(cores))};
    if (cost >= least_) return;
    least_ = cost;
    best_ = share;
  }

  double array_cycles(const Box& share, Dataflow dataflow) const {
    const FoldLaws laws(dataflow, experiment_.machine.array);
    const GemmShape shape = gemm_shape(share);
    const Count words = laws.words(shape);
    return static_cast<double>(share[Loop::group]) * static_cast<double>(laws.folds(shape)) *
               static_cast<double>(laws.gap(words)) +
           static_cast<double>(laws.length(words) - laws.gap(words));
  }

  double cycles(const Box& share, double cores) const {
    const Machine& machine = experiment_.machine;
    double array = std::numeric_limits<double>::infinity();
    for (const Dataflow dataflow : machine.dataflows)
      array = std::min(array, array_cycles(share, dataflow));
    const auto [m, k, n] = gemm_shape(share).items;
    const auto bytes = [](Count elements, const Format& format) {
      return static_cast<double>(elements) * precision_bits[format.storage] / 8;
    };
    const double inputs = bytes(
        input_tile_elements(op_.size, op_.slides, share, share[Loop::channel]), formats_.input);
    const double weights = bytes(share[Loop::group] * k * n, formats_.weight);
    // Unless one operand fits its scratchpad, the other comes once for each part of it.
    const auto parts = [&](double size, Operand operand) {
      return std::ceil(
          size / static_cast<double>(share[Loop::group]) /
          static_cast<double>(machine.scratchpads.of(operand).bytes.value_or(Count{1} << 60)));
    };
    const double loaded = std::min(inputs * parts(weights, Operand::weight) + weights,
                                   weights * parts(inputs, Operand::input) + inputs);
    const Count outputs = share[Loop::group] * m * n;
    const bool splits_k = share[Loop::channel] < op_.size[Loop::channel];
    const double cycles_per_byte = cores / machine.memory_bytes_per_cycle();
    const double stored = bytes(outputs, splits_k ? formats_.accumulator : formats_.output);
    const double memory = (loaded + stored) * cycles_per_byte;
    const double reduction =
        splits_k
            ? std::max(stored * cycles_per_byte,
                       static_cast<double>(outputs) / static_cast<double>(machine.vector_lanes)) +
                  static_cast<double>(machine.array.rows)
            : 0;
    constexpr double exposed =
        0.25;  // of the shorter of the two, as the first Loads and last Stores are
    return std::max(array, memory) + exposed * std::min(array, memory) + reduction;
  }

  const LoweredMatrixOp& op_;
  const Experiment& experiment_;
  const Formats& formats_;
  std::vector<std::pair<Loop, Count>> loops_;  // and the most parts of each
  Box best_;
  std::pair<Count, double> least_{1, 0};
};

// Makes each share along K store its own sums, and gives the operation that adds them up.
LoweredVectorOp reduction_of(LoweredMatrixOp& op, const std::string& name, Graph& graph) {
  const auto whole = std::make_shared<const LoweredMatrixOp>(op);
  const Count parts = ceil_div(op.size[Loop::channel], op.share()[Loop::channel]);
  Access<Box>& output = op.operands[Operand::output];
  VectorOp sum{{1},
               Stencil{},
               {{{}, {{IndexMap::Kind::whole, parts}}}},
               {output.tensor, output.offset, {0}}};
  Shape shape{parts};
  for (const Loop loop : output_loops) {
    shape.push_back(op.size[loop]);
    sum.size.push_back(op.size[loop]);
    sum.output.strides.push_back(output.strides[loop]);
    sum.inputs[0].maps.push_back({IndexMap::Kind::same, op.size[loop]});
  }
  const Shape strides = row_major_strides(shape);
  output = {graph.add_activation(name + " (partial sums)", shape), 0, {}};
  graph.tensors[output.tensor].holds_partial_sums = true;
  output.strides[Loop::channel] = strides[0];
  for (std::size_t axis = 0; axis < output_loops.size(); ++axis)
    output.strides[output_loops[axis]] = strides[axis + 1];
  sum.inputs[0].access = {output.tensor, 0, {strides.begin(), strides.end()}};
  return {std::move(sum), whole};
}

}  // namespace

void share_among_cores(Graph& graph, const Experiment& experiment) {
  for (LoweredOp& op : std::exchange(graph.ops, {})) {
    std::optional<LoweredVectorOp> reduction;
    const int layer = op.layer;
    if (auto* matrix = op.gemm()) {
      matrix->core_share = ShareSearch(*matrix, graph, experiment, layer).run();
      if (matrix->share()[Loop::channel] < matrix->size[Loop::channel])
        reduction = reduction_of(*matrix, graph.layers[layer].name, graph);
    }
    graph.ops.push_back(std::move(op));
    if (reduction) graph.ops.push_back({layer, std::move(*reduction)});
  }
}

}  // namespace systolab
