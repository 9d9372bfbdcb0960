#include "models/vector/evaluate.h"

#include <numeric>
#include <stdexcept>

#include "models/vector/slopes.h"
#include "models/vector/tile_reader.h"

namespace systolab {
namespace {

class Evaluator : private TileReader {
 public:
  Evaluator(const Vector& vector, const MemoryContents& memories, Count& overflows)
      : TileReader(vector, memories), overflows_(overflows) {}

  std::vector<Word> operator()(const Elementwise& function) {
    if (is_quantised() && program_.inputs.size() == 2 && function.instructions.size() == 1 &&
        function.instructions[0].function->name == "add") {
      return quantised_add();
    }
    return encode(all_values(function, program_.inputs.size()).back());
  }

  std::vector<Word> operator()(const Backward& function) {
    const std::size_t inputs = program_.inputs.size() - 1;
    const std::vector<std::vector<double>> values = all_values(function.forward, inputs);
    std::vector gradients(values.size(), std::vector<double>(values[0].size()));
    gradients.back() = reals(inputs);
    for (std::size_t value = values.size(); value-- > inputs;) {
      const Elementwise::Instruction& step = function.forward.instructions[value - inputs];
      if (step.function == nullptr) continue;
      const Slopes slopes = slopes_of(*step.function);
      const auto [a, b, c] = step.arguments;
      for (std::size_t i = 0; i < values[0].size(); ++i) {
        const std::array by = slopes(values[a][i], values[b][i], values[c][i]);
        for (int argument = 0; argument < step.function->arguments; ++argument)
          gradients[step.arguments[argument]][i] += by[argument] * gradients[value][i];
      }
    }
    return encode(gradients[function.input]);
  }

  std::vector<Word> operator()(const Timed& /*function*/) {
    throw std::logic_error("an operation without values was given some");
  }

  // The matrices are those of Lavin and Gray (2016).
  std::vector<Word> operator()(const Winograd& function) {
    constexpr std::array<std::array<double, 4>, 4> to_points{
        {{1, 0, -1, 0}, {0, 1, 1, 0}, {0, -1, 1, 0}, {0, 1, 0, -1}}};
    constexpr std::array<std::array<double, 4>, 2> to_outputs{{{1, 1, 1, 0}, {0, 1, -1, -1}}};
    return encode(by_runs([&](const Coordinates& at, std::span<double> run) {
      const auto& rows = function.gives_outputs ? to_outputs[at[1] % 2] : to_points[at[3] / 4];
      const auto& cols = function.gives_outputs ? to_outputs[at[2] % 2] : to_points[at[3] % 4];
      int tap = 0;
      for_each_tap(at, [&](std::optional<Count> offset, double) {
        const double weight = rows[tap / 4] * cols[tap % 4];
        ++tap;
        if (!offset || weight == 0) return;
        const double* values = reals_at(*offset, run.size());
        for (std::size_t i = 0; i < run.size(); ++i) run[i] += weight * values[i];
      });
    }));
  }

  std::vector<Word> operator()(const Stencil& function) {
    if (is_quantised() && function.combine == Stencil::Combine::mean) return quantised_mean();
    using Combine = Stencil::Combine;
    const Combine combine = function.combine;
    const bool adds = combine == Combine::sum || combine == Combine::mean;
    const double sign = combine == Combine::min ? -1 : 1;
    std::vector<double> best;
    std::vector<double> results = by_runs([&](const Coordinates& at, std::span<double> run) {
      double count = 0;
      best.assign(adds ? 0 : run.size(), -std::numeric_limits<double>::infinity());
      for_each_tap_run(at, run.size(), function.padding, [&](const double* values, double weight) {
        for (std::size_t i = 0; adds && i < run.size(); ++i) run[i] += weight * values[i];
        for (std::size_t i = 0; i < best.size(); ++i) {
          if (combine == Combine::index_of_max && values[i] > best[i]) run[i] = count;
          best[i] = std::max(best[i], sign * values[i]);
        }
        ++count;
      });
      for (std::size_t i = 0; i < run.size(); ++i) {
        if (combine == Combine::mean) run[i] /= count;
        if (combine == Combine::max || combine == Combine::min) run[i] = sign * best[i];
      }
    });
    if (program_.inputs.size() > 1)
      std::ranges::transform(results, reals(1), results.begin(), std::plus{});
    return encode(results);
  }

  std::vector<Word> operator()(const LocalResponse& function) {
    std::vector<double> results = reals(0);
    double* result = results.data();
    for_each_position(vector_.origin, vector_.extent, [&](const Coordinates& at) {
      double squares = 0;
      for_each_tap(at, [&](std::optional<Count> offset, double) {
        if (offset) squares += std::pow(*reals_at(*offset, 1), 2);
      });
      *result++ /= std::pow(function.bias + function.alpha * squares, function.beta);
    });
    return encode(results);
  }

  std::vector<Word> operator()(const Softmax& function) {
    std::vector<double> values = reals(0);
    for_each_row(values, [&](std::span<double> row) {
      constexpr double span = 8;  // the table covers -16 to 0
      const double most = *std::ranges::max_element(row);
      const auto exponential = [&](double x) {
        return std::exp(table_entry(x - most + span, span) - span);
      };
      double sum = 0;
      for (const double x : row) sum += exponential(x);
      for (double& x : row)
        x = function.logarithm ? x - most - std::log(sum) : exponential(x) / sum;
    });
    return encode(values);
  }

  std::vector<Word> operator()(const Normalise& function) {
    std::vector<double> values = reals(0);
    for_each_row(values, [&](std::span<double> row) {
      const auto size = static_cast<double>(row.size());
      const double mean =
          function.centres ? std::accumulate(row.begin(), row.end(), 0.0) / size : 0;
      double squares = 0;
      for (const double x : row) squares += (x - mean) * (x - mean);
      for (double& x : row) x = (x - mean) / std::sqrt(squares / size + function.epsilon);
    });
    if (program_.inputs.size() > 1)
      std::ranges::transform(values, reals(1), values.begin(), std::multiplies{});
    if (program_.inputs.size() > 2)
      std::ranges::transform(values, reals(2), values.begin(), std::plus{});
    return encode(values);
  }

 private:
  // The inputs, and then the result of each instruction.
  std::vector<std::vector<double>> all_values(const Elementwise& function,
                                              std::size_t inputs) const {
    std::vector<std::vector<double>> values;
    for (std::size_t input = 0; input < inputs; ++input) values.push_back(reals(input));
    for (const Elementwise::Instruction& step : function.instructions) {
      std::vector<double> result(values[0].size(), step.constant);
      const auto [a, b, c] = step.arguments;
      for (std::size_t i = 0; step.function != nullptr && i < result.size(); ++i) {
        result[i] = step.function->evaluate(table_entry(values[a][i], step.function->table_span),
                                            values[b][i], values[c][i]);
      }
      if (step.rounds_to && program_.output.kind != NumberKind::fixed) {
        for (double& value : result) value = round_to(*step.rounds_to, value);
      }
      values.push_back(std::move(result));
    }
    return values;
  }

  bool is_quantised() const {
    const auto scaled = [](const NumberFormat& format) {
      return format.kind == NumberKind::integer && format.bits <= 16;
    };
    return scaled(program_.output) &&
           std::ranges::all_of(program_.inputs, scaled, &VectorProgram::Input::format);
  }

  // The axes of a row are the innermost.
  template <class Visit>
  void for_each_row(std::vector<double>& values, const Visit& visit) const {
    std::size_t length = 1;
    for (const IndexMap& map : program_.inputs[0].maps) length *= map.widest();
    for (std::size_t at = 0; at < values.size(); at += length)
      visit(std::span(values).subspan(at, length));
  }

  // In fixed point, the middle of the table's step that `x` falls in.
  double table_entry(double x, double span) const {
    if (span == 0 || program_.output.kind != NumberKind::fixed) return x;
    const auto size = static_cast<double>(program_.table_size);
    const double step = 2 * span / size;
    return (std::clamp(std::floor((x + span) / step), 0.0, size - 1) + 0.5) * step - span;
  }

  std::vector<Word> encode(const std::vector<double>& values) {
    Count clipped = 0;
    Count& overflows = program_.output.counts_overflows() ? overflows_ : clipped;
    std::vector<Word> results(values.size());
    std::ranges::transform(values, results.begin(), [&](double value) {
      return program_.output.encode(program_.clamp(value), overflows);
    });
    return results;
  }

  // Rounds results that are already in the output's steps, zero point included.
  std::vector<Word> saturate(const std::vector<float>& steps) const {
    const NumberFormat& output = program_.output;
    Count clipped = 0;
    const double low = output.encode(program_.clamp.low, clipped);
    const double high = output.encode(program_.clamp.high, clipped);
    std::vector<Word> results(steps.size());
    std::ranges::transform(steps, results.begin(), [&](double step) {
      return static_cast<Word>(std::clamp(std::nearbyint(step) - output.offset, low, high));
    });
    return results;
  }

  // The next two round exactly as onnxruntime's quantised kernels do, step by step in float32.
  std::vector<Word> quantised_add() const {
    const NumberFormat& a = program_.inputs[0].format;
    const NumberFormat& b = program_.inputs[1].format;
    const NumberFormat& y = program_.output;
    const auto stored = [](const NumberFormat& format, Word word) {
      return static_cast<float>(word + format.offset);
    };
    const float a_ratio = a.scale / y.scale;
    const float b_ratio = b.scale / y.scale;
    const float shift =
        stored(y, y.zero) - std::fma(a_ratio, stored(a, a.zero), b_ratio * stored(b, b.zero));
    const std::vector<Word> a_words = words(0);
    std::vector<float> steps(a_words.size());
    std::ranges::transform(a_words, words(1), steps.begin(), [&](Word a_word, Word b_word) {
      return std::fma(stored(a, a_word), a_ratio, std::fma(stored(b, b_word), b_ratio, shift));
    });
    return saturate(steps);
  }

  std::vector<Word> quantised_mean() {
    const NumberFormat& x = program_.inputs[0].format;
    const NumberFormat& y = program_.output;
    const auto zero = static_cast<float>(y.zero + y.offset);
    const bool global = std::ranges::none_of(program_.inputs[0].maps, [](const IndexMap& map) {
      return map.kind == IndexMap::Kind::taps;
    });
    std::vector<float> steps;
    for_each_position(vector_.origin, vector_.extent, [&](const Coordinates& at) {
      Count whole_sum = 0;
      float real_sum = 0;
      float count = 0;
      for_each_tap(at, [&](std::optional<Count> offset, double) {
        const Word value = offset ? *words_at(*offset, 1) - x.zero : 0;
        whole_sum += value;
        real_sum += static_cast<float>(value) * x.scale;
        ++count;
      });
      steps.push_back(
          global
              ? std::nearbyint(static_cast<float>(whole_sum) * (x.scale / (y.scale * count))) + zero
              : real_sum / count / y.scale + zero);
    });
    return saturate(steps);
  }

  Count& overflows_;
};

}  // namespace

std::vector<Word> evaluate(const Vector& vector, const MemoryContents& memories, Count& overflows) {
  return std::visit(Evaluator(vector, memories, overflows), vector.program->function);
}

}  // namespace systolab
