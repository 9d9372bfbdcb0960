#include "sim/compiler/plan/unmapped_plan.h"

namespace systolab {
namespace {

// Makes each kind of operation into its kind of step.
class StepMaker {
 public:
  StepMaker(const Graph& graph, const TensorFormats& formats) : graph_(graph), formats_(formats) {}

  MatrixStep make(StepBase base, LoweredMatrixOp op) {
    MatrixStep step{std::move(base), std::move(op)};
    const Arithmetic& arithmetic = step.arithmetic = formats_.arithmetic(step.op, step.layer);
    const std::pair setting{arithmetic.accumulator, arithmetic.input.frac + arithmetic.weight.frac};
    if (std::exchange(pe_setting_, setting) != setting) ++pe_settings_;
    step.number_format = pe_settings_;
    step.output_stage = output_stage(step.op, step);
    return step;
  }

  VectorStep make(StepBase base, LoweredVectorOp op) const {
    VectorStep step{std::move(base), std::move(op)};
    step.program = formats_.program(step.op);
    if (step.op.finishes) step.output_stage = output_stage(*step.op.finishes, step);
    return step;
  }

  static Im2colStep make(StepBase base, const Im2colOp& op) { return {std::move(base), op}; }
  static CollectiveStep make(StepBase base, CollectiveOp op) { return {std::move(base), op}; }

 private:
  std::optional<OutputStage> output_stage(const MatrixOp& gemm, const StepBase& step) const {
    if (graph_.tensors[step.output].holds_partial_sums) return std::nullopt;
    return formats_.output_stage(gemm, step.layer);
  }

  const Graph& graph_;
  const TensorFormats& formats_;
  // How the latest GEMM's PEs round and saturate, and how often that has changed so far.
  std::optional<std::pair<NumberFormat, int>> pe_setting_;
  int pe_settings_ = 0;
};

}  // namespace

Plan unmapped_plan(Graph graph, const Experiment& experiment, Storage storage) {
  const Machine& machine = experiment.machine;
  Plan plan{.array = machine.array,
            .cores = machine.cores,
            .scratchpads = machine.scratchpads,
            .overlap_layers = experiment.mapping.overlap_layers};
  const TensorFormats formats(graph, experiment.precision, storage);

  StepMaker maker(graph, formats);
  plan.steps.reserve(graph.ops.size());
  for (LoweredOp& op : graph.ops) {
    StepBase base{op.layer, op.inputs(), op.output()};
    std::visit(
        [&](auto& work) { plan.steps.emplace_back(maker.make(std::move(base), std::move(work))); },
        op.work);
  }

  plan.tensors.reserve(graph.tensors.size());
  for (LoweredTensor& tensor : graph.tensors) {
    const NumberFormat& format = formats.of(static_cast<TensorId>(plan.tensors.size()));
    const Count bytes = bytes_of(tensor.elements(), precision_bits[format.storage]);
    plan.tensors.push_back({std::move(tensor), format, bytes});
  }
  for (const Lookup& lookup : graph.lookups) plan.tensors[lookup.rows].is_table_rows = true;
  plan.network = std::move(graph);
  return plan;
}

}  // namespace systolab
