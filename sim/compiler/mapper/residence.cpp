#include "sim/compiler/mapper/residence.h"

namespace systolab {
namespace {

// Of a step's output.
struct Options {
  bool may_stay = false;
  bool has_other_readers = true;  // than the next step, which need it in DRAM
};

// An output may stay if only one step makes it, it fits, and the next step can read it on chip.
std::vector<Options> options_of(const Plan& plan) {
  std::vector<int> readers(plan.tensors.size());
  std::vector<int> writers(plan.tensors.size());
  for (const Step& step : plan.steps) {
    for (const TensorId input : step->inputs) ++readers[input];
    ++writers[step->output];
  }
  for (const Port& port : plan.network.outputs) ++readers[port.view.tensor];

  std::vector<Options> options(plan.steps.size());
  for (std::size_t index = 0; index + 1 < plan.steps.size(); ++index) {
    const TensorId output = plan.steps[index]->output;
    const PlannedTensor& tensor = plan.tensors[output];
    const auto reads = plan.steps[index + 1].visit([&](const auto& next) {
      return std::ranges::count(next.inputs_readable_on_chip(), output);
    });
    const bool fits =
        tensor.bytes <= plan.scratchpads[plan.kept_memory()].bytes.value_or(tensor.bytes);
    options[index] = {reads > 0 && writers[output] == 1 && fits && !tensor.im2col_of &&
                          tensor.role == Tensor::Role::activation,
                      readers[output] > reads};
  }
  return options;
}

}  // namespace

// A tensor on chip saves two transfers, but leaves less room for tiles. So there are two choices
// after each step, and this finds the cheapest path through them, as Viterbi's algorithm does.
void choose_residence(Plan& plan, Mapper& mapper) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::vector<Options> options = options_of(plan);
  const auto set = [&](std::size_t index, bool input_stays, bool output_stays) {
    plan.steps[index]->residence = {
        input_stays ? std::optional(plan.steps[index - 1]->output) : std::nullopt, output_stays,
        !output_stays || options[index].has_other_readers};
  };

  std::array<double, 2> cost{0, infinity};  // so far, by whether the latest output stays
  // For each step, by whether its output stays: whether its input does on the cheapest path there.
  std::vector<std::array<bool, 2>> input_stays(plan.steps.size());
  for (std::size_t index = 0; index < plan.steps.size(); ++index) {
    std::array<double, 2> next{infinity, infinity};
    const bool has_choice = options[index].may_stay || cost[1] < infinity;
    for (const bool output : {false, true}) {
      for (const bool input : {true, false}) {  // so that a tie stays on chip
        if (cost[input] == infinity || (output && !options[index].may_stay)) continue;
        set(index, input, output);
        const double total =
            cost[input] + (has_choice ? mapper.estimate(plan, plan.steps[index]) : 0);
        if (total < next[output]) {
          next[output] = total;
          input_stays[index][output] = input;
        }
      }
    }
    // If nothing fits, the mapper will say why when it comes to choose the tiles.
    if (next[0] == infinity && next[1] == infinity) next[0] = 0;
    cost = next;
  }
  bool output = false;
  for (std::size_t index = plan.steps.size(); index-- > 0; output = input_stays[index][output])
    set(index, input_stays[index][output], output);
}

}  // namespace systolab
