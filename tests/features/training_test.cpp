// Training, against hand counts, closed forms and finite differences.
#include "tests/support/support.h"

namespace systolab::test {
namespace {

using Weights = std::map<std::string, NdArray>;

// The loss of an inference run, by plain loops. `layers` names its files as LAYER.weights.npy.
double loss_with(const std::string& layers, const Weights& weights, const RunOptions& options,
                 const Scratch& scratch) {
  for (const auto& [name, array] : weights) scratch.write(name + ".npy", array);
  const std::vector<double> outputs =
      run(settings_of(layers, {"precision=fp32"}, scratch.path()).resolve(), {options.inputs})
          .inference->outputs[0]
          .values();
  const std::vector<double> labels = options.labels->array.values();
  double loss = 0;
  if (options.labels->array.type.kind == 'f') {
    for (std::size_t i = 0; i < outputs.size(); ++i) loss += std::pow(outputs[i] - labels[i], 2);
  } else {
    const std::size_t classes = outputs.size() / labels.size();
    for (std::size_t sample = 0; sample < labels.size(); ++sample) {
      double sum = 0;
      for (std::size_t i = 0; i < classes; ++i) sum += std::exp(outputs[sample * classes + i]);
      loss += std::log(sum) - outputs[sample * classes + static_cast<std::size_t>(labels[sample])];
    }
  }
  return loss / static_cast<double>(labels.size());
}

void check_gradients(const std::string& layers, const std::map<std::string, Shape>& shapes,
                     const Shape& input, const Shape& output) {
  const Scratch scratch;
  Random random(5);
  Weights weights;
  for (const auto& [name, shape] : shapes) weights[name] = random.floats(shape);
  const bool classifies = output.empty();
  const RunOptions options{
      {{"", "x", random.floats(input)}},
      Feed{"", "labels", classifies ? NdArray{{'i', 1}, {3}, {2, 0, 1}} : random.floats(output)}};

  Weights gradients = weights;
  for (auto& [name, array] : weights) {
    for (std::size_t i = 0; i < array.values.size(); ++i) {
      constexpr double step = 1.0 / 1024;
      array.values[i] += step;
      const double above = loss_with(layers, weights, options, scratch);
      array.values[i] -= 2 * step;
      gradients[name].values[i] =
          (above - loss_with(layers, weights, options, scratch)) / (2 * step);
      array.values[i] += step;
    }
  }
  const double loss = loss_with(layers, weights, options, scratch);

  for (int machine = 0; machine < 12; ++machine) {
    Sets sets = random.machine(2048);
    sets.insert(sets.end(),
                {"precision=fp32", "mode=training", "training.learning_rate=1", "batch=3",
                 classifies ? "training.loss=cross_entropy" : "training.loss=mse",
                 fmt::format("cores={}", machine % 2 * 2 + 1),
                 machine % 4 == 1 ? "mapping.split=k" : "mapping.split=auto"});
    CAPTURE(layers, sets);
    const Result event = run(settings_of(layers, sets, scratch.path()).resolve(), options);
    CHECK(event.inference->losses[0] == Approx(loss).epsilon(1e-4));
    REQUIRE(event.inference->parameters.size() == weights.size());
    sets.emplace_back("detail=register");
    const Result clocked = run(settings_of(layers, sets, scratch.path()).resolve(), options);
    CHECK(ledger_of(event) == ledger_of(clocked));
    for (std::size_t index = 0; index < weights.size(); ++index) {
      const auto& [name, learnt] = event.inference->parameters[index];
      CAPTURE(name);
      std::vector<double> moved = weights.at(name).values;
      std::ranges::transform(moved, learnt.values(), moved.begin(), std::minus{});
      const double largest = largest_difference(moved, std::vector<double>(moved.size()));
      CHECK(largest > 1e-3);
      CHECK(largest_difference(moved, gradients[name].values) < 5e-4 + 3e-3 * largest);
      CHECK((learnt.bytes == clocked.inference->parameters[index].second.bytes));
    }
  }
}

}  // namespace

TEST_CASE("an MLP's gradients match finite differences") {
  const std::string activation = GENERATE("relu", "tanh", "sigmoid", "gelu", "mish", "hard_swish");
  check_gradients(
      "workload: [{name: a, type: fc, input: {features: 3}, outputs: 5, weights: a.weights.npy, "
      "bias: a.bias.npy, scale: 0.7, activation: " +
          activation + "}, {name: b, type: fc, outputs: 3, weights: b.weights.npy, scale: 1.5}]",
      {{"a.weights", {3, 5}}, {"a.bias", {5}}, {"b.weights", {5, 3}}}, {3, 3},
      activation == "tanh" ? Shape{} : Shape{3, 3});
}

TEST_CASE("the gradients of convolutions, pooling and branches match finite differences") {
  const std::string second = GENERATE(
      "stride: 1, padding: 1", "stride: 1, padding: 0", "stride: [2, 1], padding: [0, 1]",
      "stride: 2, padding: 1", "stride: [3, 4], padding: 2", "stride: 2, dilation: 2, padding: 2");
  check_gradients(R"(workload:
    - {name: a, type: conv, input: {height: 6, width: 5, channels: 1}, filters: 2, kernel: [2, 1], weights: a.weights.npy, bias: a.bias.npy}
    - {name: t, type: tanh}
    - {name: m, type: multiply, from: [a, t]}
    - {name: j, type: concat, from: [m, a]}
    - {name: b, type: conv, filters: 2, groups: 2, kernel: 3, weights: b.weights.npy, )" +
                      second + R"(}
    - {type: avg_pool, kernel: 2, stride: 1, padding: 1}
    - {type: global_avg_pool})",
                  {{"a.weights", {2, 1, 2, 1}}, {"a.bias", {2}}, {"b.weights", {2, 2, 3, 3}}},
                  {3, 1, 6, 5}, {3, 2});
}

TEST_CASE("the gradients through a recurrent layer's steps match finite differences") {
  check_gradients(
      "workload: [{name: r, type: lstm, input: {tokens: 5, features: 2}, hidden: 2, weights: "
      "r.weights.npy, recurrent_weights: r.weights2.npy}]",
      {{"r.weights", {1, 8, 2}}, {"r.weights2", {1, 8, 2}}}, {3, 5, 2}, {3, 5, 2});
}

TEST_CASE("an MLP learns XOR on the machine") {
  const Scratch scratch;
  scratch.write("x.npy", NdArray{{'f', 4}, {4, 2}, {0, 0, 0, 1, 1, 0, 1, 1}});
  scratch.write("y.npy", NdArray{{'i', 1}, {4}, {0, 1, 1, 0}});
  const auto result =
      scratch.shell("systolab run learn_xor --inputs x.npy --labels y.npy --save-weights w --json")
          .json();
  CHECK(result["values"]["losses"][0] > 0.2);
  CHECK(result["total"]["loss"] < 0.001);
  CHECK(result["total"]["accuracy"] == 1);
  const auto again =
      scratch
          .shell(
              "systolab run learn_xor --set mode=inference --inputs x.npy --labels y.npy --json "
              "--set workload.layers.hidden.weights=w/hidden.weights.npy --set "
              "workload.layers.hidden.bias=w/hidden.bias.npy "
              "--set workload.layers.output.weights=w/output.weights.npy --set "
              "workload.layers.output.bias=w/output.bias.npy")
          .json();
  CHECK(again["total"]["accuracy"] == 1);
  CHECK_THAT(scratch.shell("systolab run learn_xor --inputs x.npy").err, Contains("--labels"));
  CHECK_THAT(
      scratch.shell("systolab run learn_xor --inputs x.npy --labels y.npy --set batch=3").err,
      Contains("do not fill"));
  CHECK_THAT(
      scratch.shell("systolab run learn_xor --inputs x.npy --labels y.npy --set precision=int8")
          .err,
      Contains("only in fp32"));
}

TEST_CASE("a training step has the GEMMs and the traffic of a hand count") {
  const Result result = run_yaml(
      "{base: textbook, mode: training, batch: 8, workload: [{name: a, type: fc, input: {features: "
      "5}, outputs: 6, bias: false, activation: relu}, {name: b, type: fc, outputs: 3, bias: "
      "false}]}");
  std::map<std::string, std::pair<GemmShape, Count>> rows;
  for (std::size_t i = 0; i < result.figures.size(); ++i)
    rows[result.layers()[i].name] = {result.layers()[i].shape, result.figures[i].dram_bytes()};
  CHECK(rows.size() == 8);
  CHECK(rows["b.grad_input"] == std::pair(GemmShape{{8, 3, 6}}, Count{24 + 18 + 48}));
  CHECK(rows["b.grad_weight"] == std::pair(GemmShape{{6, 8, 3}}, Count{48 + 24 + 18}));
  CHECK(rows["a.grad_weight"] == std::pair(GemmShape{{5, 8, 6}}, Count{3 * 48 + 40 + 48 + 30}));
  CHECK(rows["a.update"].second == 3 * 30);
  CHECK(result.saved_activation_bytes() == 40 + 48 + 24);
}

TEST_CASE("the ring all-reduce takes its closed form") {
  const Count chips = GENERATE(2, 3, 8);
  const Result result = run_yaml(
      "mode: training\nlink: {bytes_per_cycle: 4, latency_cycles: 50, pj_per_bit: 2}\nprecision: "
      "fp16\n" +
          gemm(4, 95, 24),
      {fmt::format("chips={}", chips), GENERATE(as<std::string>{}, "cores=1", "cores=3"),
       "dram=ideal"});
  const Count bytes = 96 * 24 * 2;  // with the biases
  const Figures& ring = result.figures[layer_named(result.plan.network, "all_reduce", "")];
  CHECK(ring.cycles() == 2 * (chips - 1) * (50 + bytes / chips / 4));
  CHECK(ring.counters.link_bytes == 2 * (chips - 1) * bytes / chips);
  CHECK(ring.energy.by_component[Component::dram] == Approx(ring.counters.link_bytes * 16));
  CHECK_THROWS_WITH(run_yaml("chips: 2"), Contains("mode: training"));
}

// Whether the graph's tensors move in memory just then depends on their number, so that varies.
TEST_CASE("a gradient that is gathered from slices starts as zeros in all its elements") {
  for (int layers = 0; layers < 40; ++layers) {
    const Result result = run_yaml(fmt::format(R"(
      mode: training
      workload:
        - {{type: gemm, m: 3, k: 4, n: 8}}
        - {{type: slice, axis: 1, first: 0, count: 4}}
        - {{type: fc, outputs: 4, repeat: {}}}
        - {{type: fc, outputs: 4}}
    )",
                                               layers));
    int fills = 0;
    for (const Step& step : result.plan.steps) {
      const auto* vector = step.as<VectorStep>();
      if (vector == nullptr || result.plan.tensors[step->inputs[0]].name != "zero") continue;
      CHECK(elements_of({vector->op.size.begin(), vector->op.size.end()}) == 3 * 8);
      ++fills;
    }
    CHECK(fills == 1);
  }
}

}  // namespace systolab::test
