#include "sim/run/lost_bits.h"

namespace systolab {
namespace {

double largest_of(const std::vector<double>& values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

// The largest size that an operand has at the array's edge, where its zero point is off. Plain
// integers that the user gave are looked at only `closely`; all else may fill its format.
double largest_in(const Plan& plan, TensorId id, const std::vector<Feed>& feeds, bool closely) {
  const Tensor& tensor = plan.tensors[id];
  const NumberFormat& format = plan.tensors[id].format;
  const double any = static_cast<double>(std::abs(Count{format.zero}) - format.low());
  if (!closely || tensor.quantisation) return any;
  if (tensor.values) return largest_of(tensor.values());
  if (tensor.role != Tensor::Role::input || !plan.network.lookups.empty()) return any;
  double largest = 0;
  for (const Feed& feed : feeds) largest = std::max(largest, largest_of(feed.array.values()));
  return std::min(any, largest);
}

bool can_wrap(const Plan& plan, const MatrixStep& step, const std::vector<Feed>& feeds) {
  const NumberFormat& sums = step.arithmetic.accumulator;
  if (sums.kind != NumberKind::integer) return false;
  const auto passes_range = [&](bool closely) {
    return static_cast<double>(gemm_shape(step.op.size)[Dim::k]) *
               largest_in(plan, step.op.operands[Operand::input].tensor, feeds, closely) *
               largest_in(plan, step.op.operands[Operand::weight].tensor, feeds, closely) >
           static_cast<double>(sums.high());
  };
  return passes_range(false) && passes_range(true);
}

}  // namespace

void refuse_wide_integers(const Plan& plan, const Ledger& ledger) {
  for (const Step& step : plan.steps) {
    const Layer& layer = plan.network.layers[step->layer];
    const NumberFormat& format = plan.tensors[step->output].format;
    if (layer.macs() == 0 && format.value_type == Precision::int32 &&
        ledger[step->layer].overflows > 0)
      throw InputError(
          "{}: with these inputs it gives an integer that does not fit the machine's 32 bits; use "
          "smaller values, or leave --inputs out for the timing alone",
          layer.origin);
  }
}

std::vector<std::string> cautions_on_bits(const Plan& plan, const std::vector<Feed>& feeds) {
  std::vector<std::string> cautions;
  if (plan.network.has_doubles) cautions.emplace_back("The model's doubles were computed in fp32.");
  Names layers;
  for (const MatrixStep* step : plan.matrix_steps()) {
    const std::string& name = plan.network.layers[step->layer].name;
    if ((layers.empty() || layers.back() != name) && can_wrap(plan, *step, feeds))
      layers.emplace_back(name);
  }
  if (!layers.empty())
    cautions.push_back(fmt::format(
        "The sums of {}{} can pass the range of their integer accumulators. Any that did have "
        "wrapped around.",
        layers[0], layers.size() > 1 ? fmt::format(" and {} more layers", layers.size() - 1) : ""));
  return cautions;
}

}  // namespace systolab
