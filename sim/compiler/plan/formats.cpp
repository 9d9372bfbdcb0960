#include "sim/compiler/plan/formats.h"

namespace systolab {

TensorFormats::TensorFormats(const Graph& graph, const PrecisionSettings& settings, Storage storage)
    : graph_(graph), settings_(settings), storage_(storage) {
  // Backwards, so that the format of a tensor's first reader wins.
  std::vector<std::optional<Format>> chosen(graph.tensors.size());
  const bool fixed_point = settings.formats.input.frac.has_value();
  for (auto op = graph.ops.rbegin(); op != graph.ops.rend(); ++op) {
    const Formats& formats = of_layer(op->layer);
    const Tensor& result = graph.tensors[op->output()];
    // In fixed point, a layer stores its outputs in the format that the next one takes.
    if (!fixed_point || !chosen[op->output()]) chosen[op->output()] = formats.output;
    // Fixed point requantises every layer, whether or not it states a scale.
    if (result.holds_accumulators && !(fixed_point && graph.takes_any_format))
      chosen[op->output()] = formats.accumulator;
    for (const TensorId input : op->inputs())
      chosen[input] = graph.tensors[input].is_constant() ? formats.weight : formats.input;
  }
  for (const Lookup& lookup : graph.lookups)
    chosen[lookup.rows] = chosen[lookup.table] = settings.formats.weight;

  for (std::size_t id = 0; id < graph.tensors.size(); ++id) {
    const LoweredTensor& tensor = graph.tensors[id];
    const Format format =
        tensor.precision ? Format::of(*tensor.precision)
                         : chosen[id].value_or(settings.formats.input).widened(tensor.extra_bits);
    formats_.push_back(tensor.im2col_of ? formats_[*tensor.im2col_of]
                                        : number_format(format, tensor));
  }
  for (const LoweredOp& op : graph.ops) {
    if (!graph.tensors[op.output()].holds_partial_sums) continue;
    NumberFormat& sums = formats_[op.output()] = arithmetic(*op.gemm(), op.layer).accumulator;
    sums.wraps = sums.wraps || sums.kind == NumberKind::integer;  // as in the array
  }
}

NumberFormat TensorFormats::number_format(const Format& format, const Tensor& tensor) const {
  NumberFormat number{format.storage, NumberKind::integer, format.bits};
  if (storage_ == Storage::model) {
    number.bits = tensor.quantisation ? tensor.quantisation->bits : 32;
    number.storage = tensor.quantisation ? storage_for(number.bits) : Precision::fp32;
  }
  // Integers take a float's place, word for word.
  if (number.storage == Precision::fp32 && !tensor.quantisation) {
    number.value_type = tensor.value_type;
    if (tensor.value_type == Precision::int32) number.storage = Precision::int32;
  }
  if (number.value_type == Precision::int32) {
    number.rounding = Rounding::toward_zero;
  } else if (is_float(number.storage)) {
    number.kind = NumberKind::floating;
  } else if (const auto& quantisation = tensor.quantisation) {
    number.bits = std::min(number.bits, quantisation->bits);
    number.scale = quantisation->scales[0];
    number.zero = quantisation->zeros[0];
    number.offset = quantisation->offset;
  } else if (format.frac) {
    number.kind = NumberKind::fixed;
    number.frac = *format.frac;
    number.rounding = settings_.rounding;
    number.wraps = settings_.wraps;
  }
  return number;
}

bool needs_float_sums(const Tensor& input, const Tensor& weights, const Tensor& output) {
  const auto is_wide = [](const Tensor& tensor) {
    return tensor.quantisation && tensor.quantisation->bits > 8;
  };
  return (is_wide(input) || is_wide(weights)) && output.value_type != Precision::int32;
}

Arithmetic TensorFormats::arithmetic(const MatrixOp& op, int layer) const {
  const TensorId weights = op.operands[Operand::weight].tensor;
  Arithmetic arithmetic{of(op.operands[Operand::input].tensor), of(weights),
                        number_format(of_layer(layer).accumulator, {})};
  const bool integers =
      arithmetic.input.kind == NumberKind::integer && arithmetic.weight.kind == NumberKind::integer;
  if (storage_ == Storage::model && integers &&
      !needs_float_sums(graph_.tensors[op.operands[Operand::input].tensor], graph_.tensors[weights],
                        graph_.tensors[output_of(op)]))
    arithmetic.accumulator = {};
  const auto& quantisation = graph_.tensors[weights].quantisation;
  if (quantisation && quantisation->zeros.size() > 1) arithmetic.weight_zeros = quantisation->zeros;
  return arithmetic;
}

OutputStage TensorFormats::output_stage(const MatrixOp& op, int layer) const {
  const auto is_quantised = [&](const Access<Box>& operand) {
    return graph_.tensors[operand.tensor].quantisation.has_value();
  };
  return {arithmetic(op, layer).accumulator, of(output_of(op)), op.clamp,
          op.bias || op.multiplier || std::ranges::any_of(op.operands.items, is_quantised)};
}

VectorProgram TensorFormats::program(const LoweredVectorOp& op) const {
  VectorProgram program{op.function,
                        {},
                        of(op.finishes ? op.inputs[0].access.tensor : op.output.tensor),
                        op.clamp,
                        settings_.table_size};
  for (const VectorOp::Input& input : op.inputs)
    program.inputs.push_back({input.maps, of(input.access.tensor)});
  return program;
}

}  // namespace systolab
