// 3x3 convolutions of stride 1 as F(2x2, 3x3) (docs/winograd.md).
#include "sim/compiler/lowering/lower.h"
#include "sim/workload/layers/vector_op.h"
#include "sim/workload/view.h"

namespace systolab {
namespace {

constexpr Count points = Winograd::points;

// With one channel a group, as in a depthwise layer, each of the 16 GEMMs would have K = 1.
bool applies(const LoweredMatrixOp& op, const Graph& graph) {
  const auto is_plain = [&](std::size_t axis) {
    return op.size[kernel_loops[axis]] == 3 && op.slides[axis].stride == 1 &&
           op.slides[axis].dilation == 1;
  };
  return is_plain(1) && is_plain(2) &&
         op.size[Loop::depth] * op.size[Loop::kernel_depth] * op.slides[0].size == 1 &&
         (op.size[Loop::channel] > 1 || op.size[Loop::group] == 1) &&
         graph.tensors[op.operands[Operand::weight].tensor].is_constant();
}

// G g G^T of each kernel, as (point, group, channel, filter).
Values transformed(const Values& weights, const LoweredMatrixOp& op) {
  if (!weights) return {};
  const Access<Box>& access = op.operands[Operand::weight];
  View view{0, access.offset, {}, {}};
  for (const Loop loop :
       {Loop::group, Loop::channel, Loop::filter, Loop::kernel_height, Loop::kernel_width}) {
    view.shape.push_back(op.size[loop]);
    view.strides.push_back(access.strides[loop]);
  }
  return [=] {
    constexpr std::array<std::array<double, 3>, 4> spread{
        {{1, 0, 0}, {0.5, 0.5, 0.5}, {0.5, -0.5, 0.5}, {0, 0, 1}}};
    const std::vector<double> taps = values_in(view, weights());
    const Count kernels = std::ssize(taps) / 9;
    std::vector<double> values(points * kernels);
    for (Count at = 0; at < std::ssize(values); ++at) {
      const Count point = at / kernels;
      for (Count tap = 0; tap < 9; ++tap)
        values[at] +=
            spread[point / 4][tap / 3] * spread[point % 4][tap % 3] * taps[at % kernels * 9 + tap];
    }
    return values;
  };
}

void replace(const LoweredMatrixOp& op, int layer, Graph& graph) {
  const Count samples = op.size[Loop::outer_m];
  const Count groups = op.size[Loop::group];
  const Count channels = op.size[Loop::channel];
  const Count filters = op.size[Loop::filter];
  const Count rows = ceil_div(op.size[Loop::height], 2);
  const Count cols = ceil_div(op.size[Loop::width], 2);
  const Count patches = samples * rows * cols;
  const std::string& name = graph.layers[layer].name;

  // Each point of each group is a matrix with a row for each patch.
  const auto matrices = [&](const char* part, Count width) {
    const TensorId id = graph.add_activation(name + part, {points, groups, patches, width});
    return Access<Coordinates>{
        id,
        0,
        {rows * cols * width, cols * width, width, groups * patches * width, patches * width, 1}};
  };
  const auto image = [&](Operand operand, Loop channel) {
    const auto& [tensor, offset, strides] = op.operands[operand];
    return Access<Coordinates>{tensor,
                               offset,
                               {strides[Loop::outer_m], strides[Loop::height], strides[Loop::width],
                                0, strides[Loop::group], strides[channel]}};
  };
  const auto same = [](Count size) { return IndexMap{IndexMap::Kind::same, size}; };
  const auto patch = [](const Slide& slide, Count count) {
    return tap_map(slide.size, count, [&](Count index, std::vector<IndexMap::Tap>& taps) {
      for (Count at = 2 * index - slide.padding; taps.size() < 4; ++at)
        taps.push_back({at >= 0 && at < slide.size ? at : IndexMap::padding});
    });
  };
  const auto half = [](Count size, Count outputs) {
    return tap_map(size, outputs, [](Count output, std::vector<IndexMap::Tap>& taps) {
      taps.push_back({output / 2});
    });
  };

  const Access<Coordinates> inputs = matrices(" (points)", channels);
  graph.tensors[inputs.tensor].extra_bits = winograd_input_bits;
  const std::vector patch_maps{same(samples),
                               patch(op.slides[1], rows),
                               patch(op.slides[2], cols),
                               IndexMap{IndexMap::Kind::broadcast, 1},
                               same(groups),
                               same(channels)};
  graph.ops.push_back({layer, LoweredVectorOp{{{samples, rows, cols, points, groups, channels},
                                               Winograd{false},
                                               {{image(Operand::input, Loop::channel), patch_maps}},
                                               inputs}}});

  const Tensor& kernels = graph.tensors[op.operands[Operand::weight].tensor];
  const TensorId weights = graph.add({Tensor{.name = kernels.name,
                                             .role = Tensor::Role::constant,
                                             .shape = {points, groups, channels, filters},
                                             .values = transformed(kernels.values, op)}});
  graph.tensors[weights].extra_bits = winograd_weight_bits;
  const Access<Coordinates> sums = matrices(" (sums)", filters);
  graph.tensors[sums.tensor].holds_partial_sums = true;
  LoweredMatrixOp gemms;
  gemms.size[Loop::group] = points * groups;
  gemms.size[Loop::outer_m] = patches;
  gemms.size[Loop::channel] = channels;
  gemms.size[Loop::filter] = filters;
  const auto bind = [&](Operand operand, TensorId tensor, Loop row, Loop col) {
    Access<Box>& access = gemms.operands[operand] = {tensor, 0, {}};
    access.strides[col] = 1;
    access.strides[row] = gemms.size[col];
    access.strides[Loop::group] = gemms.size[row] * gemms.size[col];
  };
  bind(Operand::input, inputs.tensor, Loop::outer_m, Loop::channel);
  bind(Operand::weight, weights, Loop::channel, Loop::filter);
  bind(Operand::output, sums.tensor, Loop::outer_m, Loop::filter);
  graph.ops.push_back({layer, std::move(gemms)});

  const std::vector sum_maps{same(samples),
                             half(rows, op.size[Loop::height]),
                             half(cols, op.size[Loop::width]),
                             IndexMap{IndexMap::Kind::whole, points},
                             same(groups),
                             same(filters)};
  graph.ops.push_back({layer, LoweredVectorOp{{{samples, op.size[Loop::height],
                                                op.size[Loop::width], 1, groups, filters},
                                               Winograd{true},
                                               {{sums, sum_maps}},
                                               image(Operand::output, Loop::filter)},
                                              std::make_shared<const LoweredMatrixOp>(op)}});
  graph.lowerings[layer].is_winograd = true;
}

}  // namespace

void use_winograd(Graph& graph) {
  for (LoweredOp& op : std::exchange(graph.ops, {})) {
    const auto* matrix = op.gemm();
    if (matrix != nullptr && applies(*matrix, graph)) {
      replace(*matrix, op.layer, graph);
    } else {
      graph.ops.push_back(std::move(op));
    }
  }
}

}  // namespace systolab
