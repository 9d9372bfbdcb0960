#include "sim/run/film.h"

#include <random>

namespace systolab {
namespace {

constexpr Count most_lanes = 16;
constexpr Count most_size = 64;
constexpr Count most_pe_cycles = 200'000;

const MatrixOp& only_gemm(const Experiment& experiment, const Network& network) {
  experiment.require_plain("an animation");
  const auto* op = std::get_if<MatrixOp>(&network.ops[0].work);
  if (network.ops.size() > 1 || op == nullptr || !network.takes_any_format ||
      op->size[Loop::group] > 1 || op->slides[0].size > 1 || experiment.batch > 1) {
    throw InputError(
        "an animation is of one GEMM, or of one convolution in 1 or 2 dimensions with one group, "
        "at batch 1; try --gemm m=4,k=4,n=4");
  }
  const Formats& formats = experiment.precision.formats;
  if (formats.input.frac || is_float(formats.accumulator.storage))
    experiment.value_of("precision.input")
        .fail("an animation shows integers; use a precision such as int8");
  const ArrayConfig& array = experiment.machine.array;
  if (std::max(array.rows, array.cols) > most_lanes ||
      std::ranges::max(gemm_shape(op->size).items) > most_size) {
    throw InputError(
        "an animation has room for {0}x{0} PEs, and for M, K and N up to {1}; use a smaller "
        "--array or layer, or --vcd with `systolab run`",
        most_lanes, most_size);
  }
  return *op;
}

std::vector<double> small_values(Count count, std::mt19937& random) {
  std::vector<double> values(count);
  for (double& value : values) value = static_cast<double>(1 + random() % 5);
  return values;
}

void lower_to_matrices(const MatrixOp& op, const std::vector<double>& inputs,
                       const std::vector<double>& weights, Film& film) {
  const Box& size = op.size;
  const Access<Box>& input = op.operands[Operand::input];
  const Access<Box>& weight = op.operands[Operand::weight];
  const auto [m, k, n] = film.shape.items;
  const auto tap = [&](Count column) {
    return std::array{column / size[Loop::channel] / size[Loop::kernel_width],
                      column / size[Loop::channel] % size[Loop::kernel_width]};
  };
  for (Count i = 0; i < m * k; ++i) {
    const Count row = i / k;
    const std::array output{row / size[Loop::width] % size[Loop::height], row % size[Loop::width]};
    Count at = input.offset +
               row / (size[Loop::width] * size[Loop::height]) * input.strides[Loop::batch] +
               i % k % size[Loop::channel] * input.strides[Loop::channel];
    bool inside = true;
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const Slide& slide = op.slides[axis + 1];
      const Count position =
          output[axis] * slide.stride + tap(i % k)[axis] * slide.dilation - slide.padding;
      inside = inside && position >= 0 && position < slide.size;
      at += position * input.strides[position_loops[axis + 1]];
    }
    film.pixels.push_back(inside ? at : -1);
    film.inputs.push_back(inside ? inputs[at] : 0);
  }
  for (Count i = 0; i < k * n; ++i) {
    film.weights.push_back(
        weights[weight.offset + tap(i / n)[0] * weight.strides[Loop::kernel_height] +
                tap(i / n)[1] * weight.strides[Loop::kernel_width] +
                i / n % size[Loop::channel] * weight.strides[Loop::channel] +
                i % n * weight.strides[Loop::filter]]);
  }
}

}  // namespace

Experiment in_one_tile(Experiment experiment, const Network& network) {
  const Layer& layer = network.layers[0];
  experiment.mapping.layers.clear();
  experiment.mapping.has_commands = false;
  experiment.precision.layers.clear();
  for (const Dim dim : all_dims)
    experiment.mapping.layers[layer.name].tile[dim] = {layer.shape[dim]};
  experiment.lowering = Lowering::implicit;
  return experiment;
}

Film record(Experiment experiment, Network network, std::vector<Feed> inputs,
            const std::vector<Dataflow>& dataflows) {
  const MatrixOp& op = only_gemm(experiment, network);
  Film film{experiment.machine.array, gemm_shape(op.size)};
  std::mt19937 random;
  const Shape& shape = network.inputs.at(0).view.shape;
  if (elements_of(shape) > most_size * most_size)
    throw InputError("an animation has room for {} inputs; use a smaller layer",
                     most_size * most_size);
  if (inputs.empty())
    inputs.push_back({"", "the seeded inputs",
                      NdArray{{'i', 1}, shape, small_values(elements_of(shape), random)}});
  Tensor& weights = network.tensors[op.operands[Operand::weight].tensor];
  if (!weights.values)
    weights.values = [values = small_values(weights.elements(), random)] { return values; };
  std::get<MatrixOp>(network.ops[0].work).has_bias = static_cast<bool>(op.bias);

  experiment = in_one_tile(experiment, network);
  for (const Dataflow dataflow : dataflows) {
    experiment.dataflow = dataflow;
    if (run(experiment, network).total.counters.cycles[Cause::array] * film.array.pes() >
        most_pe_cycles) {
      throw InputError("an animation has room for {} PE-cycles; use a smaller layer",
                       most_pe_cycles);
    }
    std::vector<ArrayFrame>& frames = film.recordings.emplace_back();
    RunOptions options{inputs};
    options.probes.frames.show = [&](const ArrayFrame& frame) {
      frames.push_back(frame);
      frames.back().cycle = std::ssize(frames) - 1;
    };
    run(experiment, network, options);
  }

  const std::vector<double> first_sample = inputs[0].array.values(0, elements_of(shape));
  lower_to_matrices(op, first_sample, weights.values(), film);
  if (network.layers[0].type != "gemm" && network.layers[0].type != "fc")
    film.image =
        NdArray{{}, {op.size[Loop::channel], op.slides[1].size, op.slides[2].size}, first_sample};
  return film;
}

void RunningCounts::add(const ArrayFrame& frame) {
  const DataflowSpec& flow = dataflow_specs[frame.dataflow];
  macs += std::ranges::count_if(frame.pes, &PeFrame::mac);
  edge[flow.left] += frame.left_word.lanes;
  edge[flow.top] += frame.top_word.lanes;
  edge[Operand::output] += frame.bottom_word.lanes;
}

}  // namespace systolab
