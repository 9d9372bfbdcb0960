#include "sim/run/animation.h"

#include <random>

#include "models/dataflow/laws.h"
#include "models/dataflow/systolic/systolic_model.h"
#include "sim/run/notes.h"

namespace systolab {
namespace {

constexpr Count most_lanes = 16;
constexpr Count most_size = 64;
constexpr Count most_pe_cycles = 200'000;
constexpr Count most_padded_pixels = 65'536;

const MatrixOp& only_gemm(const Experiment& experiment, const Network& network) {
  experiment.require_plain("an animation");
  experiment.require_systolic("an animation");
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

// Where an input element lies, by sample, channel, row and column. Rows and columns count from the
// start of the padding.
using Pixel = std::array<Count, 4>;

// Row `m` of a layer's GEMM is this sample, row and column of its outputs.
std::array<Count, 3> output_place(const Box& size, Count m) {
  return {m / (size[Loop::width] * size[Loop::height]), m / size[Loop::width] % size[Loop::height],
          m % size[Loop::width]};
}

// Column `k` is this channel, and this row and column of the kernel.
std::array<Count, 3> kernel_place(const Box& size, Count k) {
  const Count tap = k / size[Loop::channel];
  return {k % size[Loop::channel], tap / size[Loop::kernel_width], tap % size[Loop::kernel_width]};
}

Pixel pixel_of(const MatrixOp& op, Count m, Count k) {
  const auto [sample, y, x] = output_place(op.size, m);
  const auto [channel, down, across] = kernel_place(op.size, k);
  return {sample, channel, y * op.slides[1].stride + down * op.slides[1].dilation,
          x * op.slides[2].stride + across * op.slides[2].dilation};
}

// None in the padding.
std::optional<double> value_at(const MatrixOp& op, const std::vector<double>& inputs,
                               const Pixel& pixel) {
  const Count y = pixel[2] - op.slides[1].padding;
  const Count x = pixel[3] - op.slides[2].padding;
  if (y < 0 || y >= op.slides[1].size || x < 0 || x >= op.slides[2].size) return std::nullopt;
  const auto& [tensor, offset, strides] = op.operands[Operand::input];
  return inputs[offset + pixel[0] * strides[Loop::outer_m] + pixel[1] * strides[Loop::channel] +
                y * strides[Loop::height] + x * strides[Loop::width]];
}

void lower_to_matrices(const MatrixOp& op, const PerOperand<std::vector<double>>& values,
                       Animation& animation) {
  const auto [m, k, n] = animation.shape.items;
  for (Count i = 0; i < m * k; ++i)
    animation.inputs.push_back(
        value_at(op, values[Operand::input], pixel_of(op, i / k, i % k)).value_or(0));
  for (Count i = 0; i < k * n; ++i) {
    const auto [channel, down, across] = kernel_place(op.size, i / n);
    const auto& [tensor, offset, strides] = op.operands[Operand::weight];
    animation.weights.push_back(
        values[Operand::weight]
              [offset + down * strides[Loop::kernel_height] + across * strides[Loop::kernel_width] +
               channel * strides[Loop::channel] + i % n * strides[Loop::filter]]);
  }
  for (Count i = 0; i < m * n; ++i) {
    const auto [sample, y, x] = output_place(op.size, i / n);
    const auto& [tensor, offset, strides] = op.operands[Operand::output];
    animation.outputs.push_back(
        values[Operand::output]
              [offset + sample * strides[Loop::outer_m] + y * strides[Loop::height] +
               x * strides[Loop::width] + i % n * strides[Loop::filter]]);
  }
}

void add_image(const MatrixOp& op, const std::vector<double>& inputs, Animation& animation) {
  const auto [m, k, n] = animation.shape.items;
  const Pixel last = pixel_of(op, m - 1, k - 1);
  const Count channels = op.size[Loop::channel];
  const Count height = std::max(last[2] + 1, op.slides[1].padding + op.slides[1].size);
  const Count width = std::max(last[3] + 1, op.slides[2].padding + op.slides[2].size);
  NdArray& image =
      animation.image.emplace(NdArray{{}, {op.size[Loop::outer_m], channels, height, width}});
  if (static_cast<double>(op.size[Loop::outer_m] * channels) * static_cast<double>(height) *
          static_cast<double>(width) >
      most_padded_pixels)
    throw InputError("an animation has room for {} pixels with their padding; use less padding",
                     most_padded_pixels);
  for (Count i = 0; i < elements_of(image.shape); ++i) {
    const Count plane = i / (height * width);
    image.values.push_back(
        value_at(op, inputs, {plane / channels, plane % channels, i / width % height, i % width})
            .value_or(NAN));
  }
  for (Count i = 0; i < m * k; ++i) {
    const auto [sample, channel, y, x] = pixel_of(op, i / k, i % k);
    animation.pixels.push_back(((sample * channels + channel) * height + y) * width + x);
  }
}

std::vector<std::string> output_steps(const MatrixOp& op, const Plan& plan) {
  const int sum_bits = plan.matrix_steps()[0]->arithmetic.accumulator.bits;
  const int stored_bits = plan.tensors[plan.network.outputs[0].view.tensor].format.bits;
  std::vector<std::string> steps;
  if (sum_bits < 32) steps.push_back(fmt::format("wrapped around in {} bits", sum_bits));
  if (op.bias) steps.emplace_back("plus the bias");
  if (op.multiplier) steps.push_back(fmt::format("times {:g} and rounded", *op.multiplier));
  if (op.clamp.low == 0)
    steps.push_back(std::isinf(op.clamp.high)
                        ? "through ReLU"
                        : fmt::format("held within 0 to {:g}", op.clamp.high));
  if (stored_bits < sum_bits || (stored_bits < 32 && (op.bias || op.multiplier)))
    steps.push_back(fmt::format("saturated to {} bits", stored_bits));
  return steps;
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

Animation record(Experiment experiment, Network network, std::vector<Feed> inputs,
                 const std::vector<Dataflow>& dataflows) {
  const MatrixOp& op = only_gemm(experiment, network);
  Animation animation{experiment.machine.array, gemm_shape(op.size)};
  if (!network.has_floats.empty())
    throw InputError("{}, and an animation shows integers; give whole numbers", network.has_floats);
  if (!inputs.empty() && inputs[0].array.type.kind == 'f')
    throw InputError("{}: it holds floats, and an animation shows integers; save it as integers",
                     inputs[0].source);
  std::mt19937 random;
  const Shape& shape = network.inputs.at(0).view.shape;
  if (elements_of(shape) > most_size * most_size)
    throw InputError("an animation has room for {} inputs; use a smaller layer",
                     most_size * most_size);
  if (inputs.empty())
    inputs.push_back({"", "the seeded inputs",
                      NdArray{{'i', 1}, shape, small_values(elements_of(shape), random)}});
  Tensor& weights = network.tensors[op.operands[Operand::weight].tensor];
  if (!weights.values) {
    weights.values = [values = small_values(weights.elements(), random)] { return values; };
    // As for a layer that has weights of its own.
    network.tensors[op.operands[Operand::output].tensor].holds_accumulators = !op.multiplier;
  }
  std::get<MatrixOp>(network.ops[0].work).has_bias = static_cast<bool>(op.bias);

  experiment = in_one_tile(experiment, network);
  const Result result = run(experiment, network, {inputs});
  animation.notes = notes_on(result);
  if (result.inference.value().samples > network.samples)
    animation.notes.push_back(
        fmt::format("This shows the first {} of the {} samples that were given.", network.samples,
                    result.inference.value().samples));
  for (const Dataflow dataflow : dataflows) {
    experiment.machine.dataflows = {dataflow};
    if (run(experiment, network).total.counters.cycles[Cause::array] * animation.array.pes() >
        most_pe_cycles) {
      throw InputError("an animation has room for {} PE-cycles; use a smaller layer",
                       most_pe_cycles);
    }
    std::vector<ArrayFrame>& frames = animation.recordings.emplace_back();
    RunOptions options{inputs};
    options.probes.frames.show = [&](const ArrayFrame& frame) {
      frames.push_back(frame);
      frames.back().cycle = std::ssize(frames) - 1;
    };
    run(experiment, network, options);
  }

  const std::vector<double> first_inputs = inputs[0].array.values(0, elements_of(shape));
  lower_to_matrices(
      op, {{first_inputs, weights.values(), result.inference.value().outputs[0].values()}},
      animation);
  if (op.bias) animation.bias = op.bias();
  animation.output_steps = output_steps(op, result.plan);
  if (network.layers[0].type != "gemm" && network.layers[0].type != "fc")
    add_image(op, first_inputs, animation);
  return animation;
}

std::vector<AnimatedFold> folds_of(const Animation& animation, Dataflow dataflow) {
  const FoldLaws laws(dataflow, animation.array);
  const Count words = laws.words(animation.shape);
  std::vector<AnimatedFold> folds;
  for (Count index = 0; index < laws.folds(animation.shape); ++index) {
    const GemmShape first = laws.origin(animation.shape, index);
    GemmShape size = animation.shape;
    for (const Dim dim : all_dims) {
      if (dim != laws.streamed) size[dim] = std::min(laws.fold.lanes[dim], size[dim] - first[dim]);
    }
    const Count start = index * laws.gap(words);
    const Count stream = start + laws.fold.preload + animation.array.rows - 1;
    folds.push_back(
        {first,
         size,
         {{start, start + laws.fold.preload, stream, stream + words, start + laws.length(words)}}});
  }
  return folds;
}

void RunningCounts::add(const ArrayFrame& frame) {
  const SystolicFlow& flow = *systolic_flow(frame.dataflow);
  macs += std::ranges::count_if(frame.pes, &PeFrame::mac);
  for (std::size_t pe = 0; pe < frame.pes.size(); pe += frame.top.size())
    edge[flow.left] += frame.pes[pe].left.valid ? 1 : 0;
  edge[flow.top] += std::ranges::count_if(frame.top, &Signal::valid);
  edge[Operand::output] += std::ranges::count_if(frame.bottom, &Signal::valid);
}

}  // namespace systolab
