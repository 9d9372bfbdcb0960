// Layers in YAML against plain loops, on random machines.
#include <sstream>

#include "sim/compiler/written/text.h"
#include "tests/support/support.h"

namespace systolab::test {
namespace {

using Values = std::vector<double>;

Values product(const Values& a, const Values& b, Count k) {
  const Count n = std::ssize(b) / k;
  Values c(a.size() / k * n);
  for (Count i = 0; i < std::ssize(a) * n; ++i)
    c[i / (k * n) * n + i % n] += a[i / n] * b[i % (k * n)];
  return c;
}

// Both levels, which must agree to the bit.
Result compute(const std::string& yaml, Sets sets, const std::vector<NdArray>& inputs) {
  RunOptions options;
  for (const NdArray& input : inputs) options.inputs.push_back({"", "inputs", input});
  CAPTURE(yaml, sets);
  Result event = run(settings_of(yaml, sets).resolve(), options);
  sets.emplace_back("detail=register");
  const Result clocked = run(settings_of(yaml, sets).resolve(), options);
  REQUIRE(event.inference->outputs[0].values() == clocked.inference->outputs[0].values());
  REQUIRE(event.total.counters == clocked.total.counters);
  return event;
}

Values outputs(const std::string& yaml, const Sets& sets, const std::vector<NdArray>& inputs) {
  return compute(yaml, sets, inputs).inference->outputs[0].values();
}

}  // namespace

TEST_CASE("attention equals plain loops") {
  const Scratch scratch;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const Count kv_heads = random.between(1, 3), sharing = random.between(1, 2),
                size = random.between(1, 5);
    const Count tokens = random.between(1, 6), cached = random.between(0, 1) * random.between(1, 5),
                features = 7, samples = 2;
    const Count width = kv_heads * sharing * size, kv_width = kv_heads * size,
                context = cached + tokens;
    const std::map<std::string, NdArray> weights{{"q", random.floats({features, width})},
                                                 {"k", random.floats({features, kv_width})},
                                                 {"v", random.floats({features, kv_width})},
                                                 {"out", random.floats({width, features})}};
    std::string yaml = fmt::format(
        "precision: fp32\nbatch: {}\nworkload: [{{type: attention, input: {{tokens: {}, features: "
        "{}}}, heads: {}, kv_heads: {}, head_size: {}, causal: true, cached: {}",
        random.between(1, 2), tokens, features, kv_heads * sharing, kv_heads, size, cached);
    for (const auto& [part, array] : weights)
      yaml += fmt::format(", {}_weights: {}", part, scratch.write(part + ".npy", array));
    std::vector<NdArray> inputs{random.floats({samples, tokens, features})};
    if (cached > 0)
      inputs.insert(inputs.end(), {random.floats({samples, context, kv_width}),
                                   random.floats({samples, context, kv_width})});

    const Values q = product(inputs[0].values, weights.at("q").values, features);
    const std::array added{product(inputs[0].values, weights.at("k").values, features),
                           product(inputs[0].values, weights.at("v").values, features)};
    const auto cache = [&](int part, Count sample, Count token, Count column) {
      return token < cached
                 ? inputs[1 + part].values[(sample * context + token) * kv_width + column]
                 : added[part][(sample * tokens + token - cached) * kv_width + column];
    };
    Values mixed(q.size());
    for (Count first = 0; first < std::ssize(q); first += size) {
      const Count sample = first / width / tokens, column = first % width / size / sharing * size;
      double total = 0;
      for (Count token = 0; token <= cached + first / width % tokens; ++token) {
        double score = 0;
        for (Count i = 0; i < size; ++i)
          score += q[first + i] * cache(0, sample, token, column + i);
        total += score = std::exp(score / std::sqrt(size));
        for (Count i = 0; i < size; ++i)
          mixed[first + i] += score * cache(1, sample, token, column + i);
      }
      for (Count i = 0; i < size; ++i) mixed[first + i] /= total;
    }
    CHECK(largest_difference(outputs(yaml + "}]", random.machine(3072), inputs),
                             product(mixed, weights.at("out").values, width)) < 1e-4);
  }
}

TEST_CASE("a bidirectional LSTM equals plain loops") {
  const Scratch scratch;
  Random random(GENERATE(1, 2, 3, 4));
  constexpr Count steps = 4, features = 3, hidden = 5, gates = 4 * hidden;
  const NdArray x = random.floats({steps, features}), w = random.floats({2, gates, features}),
                r = random.floats({2, gates, hidden});
  Values expected(steps * 2 * hidden);
  for (Count direction = 0; direction < 2; ++direction) {
    Values h(hidden), c(hidden);
    for (Count done = 0; done < steps; ++done) {
      const Count step = direction == 0 ? done : steps - 1 - done;
      Values sums(gates);
      for (Count i = 0; i < gates * features; ++i)
        sums[i / features] +=
            w.values[direction * gates * features + i] * x.values[step * features + i % features];
      for (Count i = 0; i < gates * hidden; ++i)
        sums[i / hidden] += r.values[direction * gates * hidden + i] * h[i % hidden];
      for (Count i = 0; i < hidden; ++i) {
        const auto open = [&](Count gate) { return 1 / (1 + std::exp(-sums[gate * hidden + i])); };
        c[i] = open(2) * c[i] + open(0) * std::tanh(sums[3 * hidden + i]);
        expected[(step * 2 + direction) * hidden + i] = h[i] = open(1) * std::tanh(c[i]);
      }
    }
  }
  const std::string yaml = fmt::format(
      "precision: fp32\nworkload: [{{type: lstm, input: {{tokens: 4, features: 3}}, hidden: 5, "
      "direction: bidirectional, weights: {}, recurrent_weights: {}}}]",
      scratch.write("w.npy", w), scratch.write("r.npy", r));
  CHECK(largest_difference(outputs(yaml, random.machine(2048), {x}), expected) < 1e-5);
}

TEST_CASE("vector layers give what a hand count gives") {
  // Two channels of 2 x 2.
  const NdArray image{{'i', 1}, {1, 2, 2, 2}, {1, 2, 3, 6, -4, 0, 8, 4}};
  Random random(GENERATE(1, 2, 3));
  const auto after = [&](const std::string& layers) {
    return outputs(
        "workload: [{name: x, type: input, input: {height: 2, width: 2, channels: 2}}, " + layers +
            "]",
        random.machine(256), {image});
  };
  CHECK(after("{type: max_pool, kernel: 2}") == Values{6, 8});
  CHECK(after("{type: global_avg_pool}") == Values{3, 2});
  CHECK(after("{name: r, type: relu}, {type: subtract, from: [x, r]}") ==
        Values{0, 0, 0, 0, -4, 0, 0, 0});
  CHECK(after("{name: p, type: global_max_pool}, {type: multiply, from: [x, p]}") ==
        Values{6, 12, 18, 36, -32, 0, 64, 32});
  CHECK(after("{name: s, type: step}, {type: concat, from: [x, s]}, {type: channel_shuffle, "
              "groups: 2}") == Values{1, 2, 3, 6, 1, 1, 1, 1, -4, 0, 8, 4, 0, 0, 1, 1});
  CHECK(after("{type: resize, factor: [1, 2]}") ==
        Values{1, 1, 2, 2, 3, 3, 6, 6, -4, -4, 0, 0, 8, 8, 4, 4});
  CHECK(after("{type: transpose, axes: [0, 1, 3, 2]}") == Values{1, 3, 2, 6, -4, 8, 0, 4});
  CHECK(after("{type: batch_norm, weights: [2, -1], bias: [1, 0]}") ==
        Values{3, 5, 7, 13, 4, 0, -8, -4});
  CHECK(after("{type: conv_transpose, filters: 1, kernel: [1, 2], weights: [[[[1, 1]]], [[[0, "
              "2]]]]}") == Values{1, -5, 2, 3, 25, 14});
  CHECK(after("{type: fc, outputs: 1, weights: [[1], [0], [0], [0], [0], [0], [10], [0]]}") ==
        Values{81});
}

TEST_CASE("a reshape is free, and a transpose is not") {
  const auto with = [](const std::string& middle) {
    return run_yaml("base: textbook\nworkload: [{type: gemm, m: 64, k: 8, n: 64}, " + middle +
                    "{type: gemm, n: 8}]")
        .total;
  };
  CHECK(with("{type: reshape, shape: [16, 256]}, {type: reshape, shape: [64, 64]}, ").counters ==
        with("").counters);
  const Figures moved = with("{type: transpose, axes: [1, 0]}, ");
  CHECK(moved.cycles() == with("").cycles() + 64 * 64 / 32);
  CHECK(moved.dram_bytes() == with("").dram_bytes() + 2 * 64 * 64);
  CHECK(moved.energy.by_component[Component::vector] > 0);
}

TEST_CASE("fixed point rounds, saturates and wraps as it is told") {
  // Quarters, from -8 to 7.75. The products are 0.375, -0.375, 0.625 and 9.
  const auto with = [](const Sets& sets) {
    return compute(
        "precision: {bits: 6, frac: 2}\nworkload: [{name: g, type: gemm, m: 1, k: 1, n: 4, "
        "weights: [[0.25, -0.25, 0.5, 6]], bias: [0, 0, -0.125, 0]}]",
        sets, {{{}, {1, 1}, {1.5}}});
  };
  const auto values = [&](const std::string& setting) {
    return with({setting}).inference->outputs[0].values();
  };
  CHECK(values("precision.rounding=nearest_even") == Values{0.5, -0.5, 0.5, 7.75});
  CHECK(values("precision.rounding=nearest_up") == Values{0.5, -0.25, 0.75, 7.75});
  CHECK(values("precision.rounding=down") == Values{0.25, -0.5, 0.5, 7.75});
  CHECK(values("precision.rounding=toward_zero") == Values{0.25, -0.25, 0.5, 7.75});
  CHECK(values("precision.overflow=wrap") == Values{0.5, -0.5, 0.5, -7});
  CHECK(values("precision.layers.g.output={bits: 12, frac: 4}") == Values{0.375, -0.375, 0.625, 9});
  CHECK(with({}).total.counters.overflows == 1);
  CHECK(with({}).total.error->largest == 1.25);
}

TEST_CASE("a product is rounded to the accumulator's point before it is added") {
  // The products are 0.5, -0.5, 1.5 and -1.5 of the accumulator's quarters.
  const auto values = [](const std::string& rounding) {
    return outputs(
        "precision: {bits: 6, frac: 2, accumulator: {bits: 12, frac: 2}}\nworkload: [{type: gemm, "
        "m: 1, k: 1, n: 4, weights: [[0.25, -0.25, 0.75, -0.75]]}]",
        {"precision.rounding=" + rounding}, {{{}, {1, 1}, {0.5}}});
  };
  CHECK(values("nearest_even") == Values{0, 0, 0.5, -0.5});
  CHECK(values("nearest_up") == Values{0.25, 0, 0.5, -0.25});
  CHECK(values("down") == Values{0, -0.25, 0.25, -0.5});
  CHECK(values("toward_zero") == Values{0, 0, 0.25, -0.25});
}

TEST_CASE("saturating sums follow the array's order") {
  // In an accumulator that ends at 7, one fold sums to 7 - 4 - 1, and folds of two to 4 + 0 - 1.
  const std::string yaml =
      "precision: {bits: 4, frac: 0, accumulator: {bits: 4, frac: 0}}\nworkload: [{type: gemm, m: "
      "1, k: 5, n: 1, weights: [[0], [4], [4], [-4], [-1]]}]";
  const NdArray ones{{}, {1, 5}, Values(5, 1)};
  CHECK(outputs(yaml, {"array.size=8x1"}, {ones}) == Values{2});
  CHECK(outputs(yaml, {"array.size=2x1"}, {ones}) == Values{3});

  const Scratch scratch;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const std::string layer = fmt::format(
        "workload: [{{type: gemm, m: 9, k: 40, n: 11, activation: sigmoid, weights: {}}}]",
        scratch.write("w.npy", random.floats({40, 11})));
    const std::string precision =
        seed % 2 == 0 ? "precision: fp32\n"
                      : "precision: {bits: 9, frac: 7, accumulator: {bits: 10, frac: 8}}\n";
    const Result result =
        compute(precision + layer, random.machine(3072), {random.floats({9, 40})});
    CHECK((result.total.counters.overflows > 0) == (seed % 2 == 1));
  }
}

TEST_CASE("an activation's table has as many steps as it is given") {
  const auto sigmoid = [](int size) {
    return outputs("precision: {bits: 16, frac: 10}\nworkload: [{type: sigmoid, input: [1]}]",
                   {fmt::format("precision.table_size={}", size)}, {{{}, {1}, {0.3}}})[0];
  };
  CHECK(sigmoid(8) ==
        Approx(1 / (1 + std::exp(-1.0))).margin(1e-3));  // the middle of the step from 0 to 2
  CHECK(sigmoid(65536) == Approx(1 / (1 + std::exp(-0.3))).margin(1e-3));
}

TEST_CASE("values that bf16 cannot hold are computed in fp32, with the tiles that are timed") {
  const Scratch scratch;
  Random random(3);
  const NdArray inputs = random.floats({9, 40});
  const NdArray weights = random.floats({40, 7});
  const std::string yaml = fmt::format(
      "array: {{size: 4x4, dataflow: os}}\nmapping: {{layers: {{g: {{tile: {{m: 4, k: 16, n: "
      "4}}}}}}}}\n"
      "workload: [{{name: g, type: gemm, m: 9, k: 40, n: 7, weights: {}}}]\n",
      scratch.write("w.npy", weights));
  // A tile of weights fills this scratchpad in bf16, and in fp32 would not fit.
  const Values narrow = outputs(yaml, {"precision=bf16", "scratchpad.weight=128"}, {inputs});
  CHECK(narrow == outputs(yaml, {"precision=fp32"}, {inputs}));
  CHECK(largest_difference(narrow, product(inputs.values, weights.values, 40)) < 1e-5);

  // Written commands too, here with partial sums that spill.
  const Sets spilling{"precision=bf16", "scratchpad.output=64", "mapping.layers.g.order=kmn"};
  const Result mapped = run_yaml(yaml, spilling);
  REQUIRE(mapped.total.counters.dram_writes[Traffic::partial_sums] > 0);
  std::ostringstream commands;
  write_commands(commands, mapped.plan, mapped.experiment);
  CHECK(narrow ==
        outputs(yaml,
                {"precision=bf16", "mapping.commands=" + scratch.write("c.txt", commands.str())},
                {inputs}));
}

}  // namespace systolab::test
