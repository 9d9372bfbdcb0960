#include "sim/run/stand_in.h"

#include <boost/algorithm/string/trim.hpp>

#include "sim/compiler/compile.h"

namespace systolab {
namespace {

// Each of these three says why a format cannot hold its values, or gives an empty string if it can.
std::string obstacle_in(const Plan& plan, TensorId id) {
  const PlannedTensor& tensor = plan.tensors[plan.tensors[id].im2col_of.value_or(id)];
  if (tensor.holds_partial_sums) return "";
  const NumberFormat& format = tensor.format;
  const std::string_view name = precision_names[format.storage];
  if (format.kind == NumberKind::floating && format.storage != Precision::fp32)
    return fmt::format("{} has timing and costs, but no values", name);
  if (tensor.quantisation &&
      (format.kind != NumberKind::integer || format.bits < tensor.quantisation->bits))
    return fmt::format("the model is quantised to {} bits", tensor.quantisation->bits);
  if (!tensor.quantisation && format.kind == NumberKind::integer &&
      !plan.network.takes_any_format && format.value_type != Precision::int32)
    return fmt::format("the model has floats, which {} cannot hold", name);
  return "";
}

std::string obstacle_in(const Plan& plan, const MatrixStep& step) {
  const Arithmetic& sums = step.arithmetic;
  const bool floats = sums.input.kind == NumberKind::floating ||
                      sums.weight.kind == NumberKind::floating ||
                      needs_float_sums(plan.tensors[step.inputs[0]], plan.tensors[step.inputs[1]],
                                       plan.tensors[step.output]);
  const bool matches = floats ? sums.accumulator.storage == Precision::fp32
                              : sums.input.kind == sums.kind() && sums.weight.kind == sums.kind();
  return matches ? ""
                 : fmt::format("the accumulators are not of the kind of {}'s operands",
                               plan.network.layers[step.layer].name);
}

std::string obstacle_in(const Plan& plan) {
  for (const Step& step : plan.steps) {
    TensorIds tensors = step->inputs;
    tensors.push_back(step->output);
    for (const TensorId id : tensors) {
      if (std::string obstacle = obstacle_in(plan, id); !obstacle.empty()) return obstacle;
    }
    const auto* matrix = step.as<MatrixStep>();
    if (std::string obstacle = matrix != nullptr ? obstacle_in(plan, *matrix) : "";
        !obstacle.empty())
      return obstacle;
  }
  return "";
}

// Whether the model's own operands have bits that the experiment's formats could not hold.
bool loses_bits(const Plan& timed, const Plan& own) {
  const auto is_cut = [&](TensorId id) {
    const NumberFormat& format = timed.tensors[id].format;
    const NumberFormat& whole = own.tensors[id].format;
    return whole.kind == NumberKind::floating ? format.storage != Precision::fp32
                                              : format.bits < whole.bits;
  };
  return std::ranges::any_of(timed.matrix_steps(), [&](const MatrixStep* step) {
    return std::ranges::any_of(step->inputs, is_cut);
  });
}

StandIn without_winograd(Experiment experiment, const Network& network) {
  experiment.lowering = Lowering::implicit;
  Plan by_im2col = plan_for(experiment, network);
  std::optional<StandIn> stand_in = stand_in_for(by_im2col, experiment, network);
  if (!stand_in) stand_in = {std::move(by_im2col), Storage::experiment, ""};
  stand_in->note.insert(
      0, "The outputs were computed by im2col, because Winograd has values only in fp32. ");
  if (stand_in->other_format.empty()) stand_in->other_format = "im2col";
  boost::trim(stand_in->note);
  return std::move(*stand_in);
}

}  // namespace

std::optional<StandIn> stand_in_for(const Plan& plan, const Experiment& experiment,
                                    const Network& network) {
  const bool quantised = std::ranges::any_of(
      network.tensors, [](const Tensor& tensor) { return tensor.quantisation.has_value(); });
  const auto is_fp32 = [](const PlannedTensor& tensor) {
    return !tensor.dram || tensor.format.storage == Precision::fp32;
  };
  if (std::ranges::any_of(plan.network.lowerings, &LayerLowering::is_winograd) &&
      (quantised || !std::ranges::all_of(plan.tensors, is_fp32)))
    return without_winograd(experiment, network);

  const std::string obstacle = obstacle_in(plan);
  if (obstacle.empty()) return std::nullopt;
  const std::string own = quantised ? "the model's own formats" : "fp32";
  StandIn stand_in{
      in_model_formats(plan, network, experiment), Storage::model,
      fmt::format("The outputs were computed in {}, because {}. Cycles and energy are for {}.", own,
                  obstacle, experiment.precision.formats.input.name())};
  if (!quantised || loses_bits(plan, stand_in.plan)) stand_in.other_format = own;
  return stand_in;
}

}  // namespace systolab
