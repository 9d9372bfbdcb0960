#include "sim/run/channel_values.h"

namespace systolab {

ChannelValues channel_values(const Plan& plan, const MatrixOp& op, const OutputStage& stage,
                             Count& overflows) {
  const PlannedTensor& inputs = plan.tensors[op.operands[Operand::input].tensor];
  const PlannedTensor& weights = plan.tensors[op.operands[Operand::weight].tensor];
  const auto& quantisation = weights.quantisation;
  const Count filters = op.size[Loop::group] * op.size[Loop::filter];
  const bool integers = stage.accumulator.kind == NumberKind::integer;

  // What one step of the accumulator is worth. The order of the float operations is onnxruntime's.
  std::vector<float> steps(filters, 1);
  for (Count filter = 0; filter < filters && integers; ++filter) {
    const bool by_filter = quantisation && quantisation->scales.size() > 1;
    steps[filter] =
        inputs.format.scale * (by_filter ? quantisation->scales[filter] : weights.format.scale);
  }
  ChannelValues values;
  if (op.bias) {
    const std::vector<double> bias = op.bias();
    for (Count filter = 0; filter < filters; ++filter) {
      const double exact = bias[filter] / (op.bias_is_words ? 1 : steps[filter]);
      values.bias.push_back(stage.accumulator.encode(exact, overflows));
      if (quantisation && integers && !op.bias_is_words)
        values.bias_remainders.push_back(exact - values.bias.back());
    }
  }
  for (float& step : steps)
    step = step * op.multiplier.value_or(1) / (integers ? stage.stored.scale : 1);
  if (std::ranges::count(steps, 1.0F) < filters || !values.bias_remainders.empty())
    values.multipliers = std::move(steps);
  return values;
}

}  // namespace systolab
