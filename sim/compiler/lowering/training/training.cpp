// One step of gradient descent, after a network's forward pass (docs/training.md).
#include <numeric>
#include <set>

#include "sim/compiler/lowering/lower.h"
#include "sim/compiler/lowering/training/backward.h"

namespace systolab {
namespace {

// A mask picks among the others, and is neither learnt nor differentiated.
bool is_mask(const VectorOp& op, std::size_t input) {
  const auto* function = std::get_if<Elementwise>(&op.function);
  return function != nullptr &&
         std::ranges::any_of(function->instructions, [&](const Elementwise::Instruction& step) {
           return step.function != nullptr && step.function->name == "where" &&
                  step.arguments[0] == static_cast<int>(input);
         });
}

class Trainer {
 public:
  Trainer(Graph& graph, const Experiment& experiment)
      : graph_(graph), experiment_(experiment), gradients_(graph) {}

  void run() {
    find_parameters();
    if (graph_.parameters.empty())
      experiment_.value_of("mode").fail("the workload has no weights to train");
    const std::vector<LoweredOp> forward = graph_.ops;
    add_losses();
    for (auto op = forward.rbegin(); op != forward.rend(); ++op)
      op->gemm() ? go_back(*op->gemm(), op->layer)
                 : go_back(std::get<LoweredVectorOp>(op->work), op->layer);
    if (experiment_.chips > 1) add_all_reduce();
    for (std::size_t index = 0; index < graph_.parameters.size(); ++index)
      update(graph_.parameters[index].second, owners_[index]);
  }

 private:
  void set_row(int layer, const std::string& part) {
    const Layer& own = graph_.layers[layer];
    gradients_.set_row(own.name + "." + part, part, own.origin);
  }

  void learn(TensorId id, int layer, const std::string& kind) {
    if (!graph_.tensors[id].is_constant() || !varies_.insert(id).second) return;
    const std::string name = graph_.layers[layer].name + "." + kind;
    const int number = ++names_[name];
    graph_.parameters.emplace_back(number > 1 ? name + std::to_string(number) : name, id);
    owners_.push_back(layer);
  }

  // A tensor needs a gradient if it is learnt, or is made from one that is.
  void find_parameters() {
    std::map<std::tuple<int, TensorId, Count>, TensorId> biases;
    for (LoweredOp& op : graph_.ops) {
      const TensorIds inputs = op.inputs();
      auto* matrix = op.gemm();
      for (std::size_t index = 0; index < inputs.size(); ++index) {
        if (matrix == nullptr && is_mask(std::get<LoweredVectorOp>(op.work), index)) continue;
        learn(inputs[index], op.layer, "weights");
        if (varies_.contains(inputs[index])) varies_.insert(op.output());
      }
      if (matrix == nullptr || !matrix->has_bias) continue;
      const Access<Box>& weights = matrix->operands[Operand::weight];
      if (!matrix->bias)
        matrix->bias = [count = matrix->size[Loop::group] * matrix->size[Loop::filter]] {
          return std::vector<double>(count);
        };
      const auto [bias, is_new] = biases.try_emplace({op.layer, weights.tensor, weights.offset});
      if (is_new)
        bias->second =
            graph_.add({Tensor{.name = graph_.layers[op.layer].origin + ".bias",
                               .role = Tensor::Role::constant,
                               .shape = {matrix->size[Loop::group] * matrix->size[Loop::filter]},
                               .values = matrix->bias}});
      matrix->bias_tensor = bias->second;
      learn(bias->second, op.layer, "bias");
      varies_.insert(op.output());
    }
  }

  // The first output gets a loss. So does any other that no layer reads, as a topology's separate
  // layers have.
  void add_losses() {
    std::set<TensorId> read;
    for (const LoweredOp& op : graph_.ops) {
      for (const TensorId input : op.inputs()) read.insert(input);
    }
    gradients_.set_row("loss", "loss", "training.loss");
    for (const Port& port : graph_.outputs) {
      const bool is_first = &port == graph_.outputs.data();
      const Tensor& tensor = graph_.tensors[port.view.tensor];
      if (!tensor.is_constant() && varies_.contains(port.view.tensor) &&
          (is_first || !read.contains(port.view.tensor)))
        add_loss(port, is_first);
    }
  }

  void add_loss(const Port& port, bool is_first) {
    View outputs = port.view;
    outputs.shape.insert(outputs.shape.begin(), experiment_.batch);
    outputs.strides.insert(outputs.strides.begin(),
                           graph_.tensors[outputs.tensor].elements() / experiment_.batch);
    const std::string name = is_first ? "labels" : port.name + ".labels";
    const View targets =
        dense_view(graph_.add({Tensor{name, Tensor::Role::input, outputs.shape}}), outputs.shape);
    graph_.inputs.push_back({name, dense_view(targets.tensor, port.view.shape), {}});

    View guesses = outputs;
    double scale = 2 / static_cast<double>(elements_of(outputs.shape));
    if (experiment_.training.loss == Loss::cross_entropy) {
      VectorInput rows = aligned_input(outputs, outputs.shape);
      const auto classes = std::find_if(rows.maps.rbegin(), rows.maps.rend() - 1,
                                        [](const IndexMap& map) { return map.size > 1; });
      if (classes == rows.maps.rend() - 1)
        experiment_.value_of("training.loss")
            .fail("this needs an output for each class, and the network has one; use `mse`");
      classes->kind = IndexMap::Kind::whole;
      scale *= static_cast<double>(classes->size) / 2;
      gradients_.emit(Softmax{}, {rows}, guesses = gradients_.dense(outputs.shape));
    }
    Formula formula{2};
    const int error = formula.call("subtract", 0, 1);
    formula.call("multiply", error, formula.constant(scale));
    const View slope = gradients_.place_for(outputs);
    gradients_.emit(formula.function, aligned_inputs({guesses, targets}), slope);
    gradients_.add(outputs, slope);
  }

  // One pass adds the parts up, scales them, and stops them where the output was clamped.
  View slope_before(const View& output, std::vector<View> parts, const Clamp& clamp, double scale) {
    const auto count = static_cast<int>(parts.size());
    if (clamp != Clamp{}) parts.push_back(output);
    Formula formula{static_cast<int>(parts.size())};
    int slope = formula.sum(0, count);
    if (scale != 1) slope = formula.call("multiply", slope, formula.constant(scale));
    for (const auto& [relation, limit] : {std::pair{"greater", clamp.low}, {"less", clamp.high}}) {
      if (!std::isinf(limit))
        slope = formula.call(
            "multiply", slope,
            formula.call(relation, count, formula.constant(static_cast<float>(limit))));
    }
    if (formula.function.instructions.empty()) return parts[0];
    View result = gradients_.place_for(output);
    gradients_.emit(formula.function, aligned_inputs(parts), result);
    return result;
  }

  void go_back(const VectorOp& op, int layer) {
    const View output = output_view(op);
    const std::vector<View> parts = gradients_.parts_of(output);
    if (parts.empty()) return;
    const TensorIds inputs = inputs_of(op);
    set_row(layer, "grad_input");
    const View slope = slope_before(output, parts, op.clamp, 1);
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      if (!varies_.contains(inputs[index]) || is_mask(op, index)) continue;
      set_row(layer, graph_.tensors[inputs[index]].is_constant() ? "grad_weight" : "grad_input");
      if (add_gradient(op, index, slope, gradients_) || !graph_.lacks_values.empty()) continue;
      const Layer& own = graph_.layers[layer];
      graph_.lacks_values = fmt::format(
          "the backward pass of `{}`, a {}, has timing but no values{}", own.name, own.type,
          own.type == "softmax"
              ? " (`cross_entropy` has a softmax of its own, so remove a final one)"
              : "");
    }
  }

  void go_back(LoweredMatrixOp matrix, int layer) {
    const View output = output_view(matrix);
    const std::vector<View> parts = gradients_.parts_of(output);
    if (parts.empty()) return;
    const TensorIds inputs = inputs_of(matrix);
    set_row(layer, varies_.contains(inputs[0]) ? "grad_input" : "grad_weight");
    // A multiplier is left to the gradients' GEMMs. A bias's gradient has no GEMM, so with a bias
    // the multiplier is applied here.
    const View slope = slope_before(
        output, parts, matrix.clamp,
        matrix.has_bias ? std::exchange(matrix.multiplier, std::nullopt).value_or(1) : 1);
    if (varies_.contains(inputs[0])) add_input_gradient(matrix, slope, gradients_);
    set_row(layer, "grad_weight");
    if (varies_.contains(inputs[1])) add_weight_gradient(matrix, slope, gradients_);
    if (matrix.bias_tensor)
      gradients_.add(
          {*matrix.bias_tensor, 0, slope.shape, {0, 0, 0, 0, matrix.size[Loop::filter], 1}}, slope);
  }

  // All chips do the same, so only one is simulated. A message from its neighbour is taken to
  // arrive when its own message has arrived.
  void add_all_reduce() {
    Count elements = 0;
    for (const auto& parameter : graph_.parameters)
      elements += graph_.tensors[parameter.second].elements();
    const Count chips = experiment_.chips;
    gradients_.set_row("all_reduce", "all_reduce", "chips");
    gradients_.emit(
        CollectiveOp{gradients_.dense({ceil_div(elements, chips)}).tensor, 2 * (chips - 1)});
    gradients_.set_row("all_reduce.add", "add", "chips");
    const View all = dense_view(
        graph_.add({Tensor{"all gradients", Tensor::Role::input, {elements}}}), {elements});
    gradients_.emit(Timed{1}, aligned_inputs({all}), all);
    graph_.lacks_values =
        "only one of the chips is simulated (one chip with all of their batches learns the same)";
  }

  void update(TensorId id, int layer) {
    const Tensor& tensor = graph_.tensors[id];
    Shape order(tensor.shape.size());
    std::iota(order.begin(), order.end(), 0);
    if (tensor.channel_axis >= 0)
      std::rotate(order.begin() + tensor.channel_axis, order.begin() + tensor.channel_axis + 1,
                  order.end());
    const View weights = permute(dense_view(id, tensor.shape), order);
    std::vector<View> views = gradients_.parts_of(weights);
    const auto count = static_cast<int>(views.size());
    if (count == 0) return;
    views.push_back(weights);
    Formula formula{count + 1};
    const int slope = formula.sum(0, count);
    formula.call("multiply_add", slope, formula.constant(-experiment_.training.learning_rate),
                 count);
    set_row(layer, "update");
    gradients_.emit(formula.function, aligned_inputs(views), weights);
  }

  Graph& graph_;
  const Experiment& experiment_;
  Gradients gradients_;
  std::set<TensorId> varies_;
  std::vector<int> owners_;  // the layer of each parameter
  std::map<std::string, int> names_;
};

}  // namespace

void add_training(Graph& graph, const Experiment& experiment) { Trainer(graph, experiment).run(); }

}  // namespace systolab
