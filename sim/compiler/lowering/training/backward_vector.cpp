// The gradients of what the vector unit computes.
#include "sim/compiler/lowering/training/backward.h"

namespace systolab {
namespace {

class VectorBackward {
 public:
  VectorBackward(const VectorOp& op, std::size_t input, const View& slope, Gradients& gradients)
      : op_(op), input_(input), slope_(slope), output_(output_view(op)), gradients_(gradients) {}

  bool operator()(const Elementwise& function) {
    const auto& steps = function.instructions;
    const bool is_sum =
        steps.size() == 1 && op_.inputs.size() == 2 && steps[0].function->name == "add";
    if (steps.empty() || is_sum) return pass_on();
    std::vector<View> views;
    for (std::size_t index = 0; index < op_.inputs.size(); ++index)
      views.push_back(at_outputs(index));
    views.push_back(slope_);
    add(at_outputs(input_), Backward{function, static_cast<int>(input_)}, aligned_inputs(views));
    return true;
  }

  bool operator()(const Stencil& function) {
    using Combine = Stencil::Combine;
    if (input_ > 0) return pass_on();
    if (function.combine == Combine::index_of_max) return true;
    const VectorInput spread = spread_back(slope_, function.combine == Combine::mean);
    const bool has_lanes = op_.inputs[0].maps.back().kind == IndexMap::Kind::lanes;
    if (has_lanes) {  // the reverse of col2im is im2col, which copies
      add(own_elements(), Timed{1}, {spread});
    } else if (function.combine == Combine::sum || function.combine == Combine::mean) {
      add(own_elements(), Stencil{}, {spread});
      return true;
    } else {  // each window that an input is in compares it with its result, and adds
      add(own_elements(), Timed{2 * windows(spread)},
          {spread, spread_back(output_, false),
           aligned_input(own_elements(), own_elements().shape)});
    }
    return false;
  }

  bool operator()(const LocalResponse& /*function*/) {
    const VectorInput spread = spread_back(slope_, false);
    add(own_elements(), Timed{4 * windows(spread) + 4},
        {spread, spread_back(own_elements(), false)});
    return false;
  }

  // y * (dy - sum(y * dy))
  bool operator()(const Softmax& /*function*/) {
    add(at_outputs(0), Timed{4},
        {{output_, op_.inputs[0].maps}, aligned_input(slope_, slope_.shape)});
    return false;
  }

  // Both normalise the row again. The input's gradient then takes two sums over it, and subtracts
  // them.
  bool operator()(const Normalise& function) {
    if (input_ == 2) return pass_on();
    const Count again = function.centres ? 5 : 3;
    add(at_outputs(input_), Timed{input_ == 0 ? 2 * again + 2 : again + 1},
        {{at_outputs(0), op_.inputs[0].maps}, aligned_input(slope_, slope_.shape)});
    return false;
  }

  template <class Other>
  bool operator()(const Other& /*function*/) {
    throw std::logic_error("only the compiler makes this function, and after the backward pass");
  }

 private:
  View at_outputs(std::size_t index) const {
    const auto& [tensor, offset, strides] = op_.inputs[index].access;
    return {tensor, offset, slope_.shape, {strides.begin(), strides.end()}};
  }

  View own_elements() const {
    View view = at_outputs(0);
    std::ranges::transform(op_.inputs[0].maps, view.shape.begin(), &IndexMap::size);
    return view;
  }

  bool pass_on() {
    gradients_.add(at_outputs(input_), slope_);
    return true;
  }

  void add(const View& of, VectorFunction function, const std::vector<VectorInput>& inputs) {
    const View result = gradients_.place_for(of);
    gradients_.emit(std::move(function), inputs, result);
    gradients_.add(of, result);
  }

  static Count windows(const VectorInput& input) {
    Count count = 1;
    for (const IndexMap& map : input.maps) count *= map.widest();
    return count;
  }

  // Each input position reads the outputs that read it.
  VectorInput spread_back(const View& outputs, bool averages) const {
    VectorInput input{outputs, {}};
    for (std::size_t axis = 0; axis < outputs.shape.size(); ++axis) {
      const IndexMap& map = op_.inputs[0].maps[axis];
      const Count size = outputs.shape[axis];
      if (map.kind == IndexMap::Kind::same || map.kind == IndexMap::Kind::broadcast) {
        input.maps.push_back(
            {map.kind == IndexMap::Kind::same ? IndexMap::Kind::same : IndexMap::Kind::whole,
             size});
        continue;
      }
      const auto share = [&](std::size_t taps) {
        return averages ? 1 / static_cast<float>(taps) : 1;
      };
      IndexMap::Taps readers(map.size, map.taps ? std::vector<IndexMap::Tap>{}
                                                : std::vector{IndexMap::Tap{0, share(map.size)}});
      for (Count output = 0; map.taps && output < size; ++output) {
        const std::vector<IndexMap::Tap>& taps = (*map.taps)[output];
        for (const IndexMap::Tap& tap : taps) {
          if (tap.index != IndexMap::padding)
            readers[tap.index].push_back({output, tap.weight * share(taps.size())});
        }
      }
      input.maps.push_back(
          {IndexMap::Kind::taps, size, std::make_shared<const IndexMap::Taps>(std::move(readers))});
    }
    return input;
  }

  const VectorOp& op_;
  const std::size_t input_;
  const View& slope_;
  const View output_;
  Gradients& gradients_;
};

}  // namespace

View output_view(const VectorOp& op) {
  return {op.output.tensor,
          op.output.offset,
          {op.size.begin(), op.size.end()},
          {op.output.strides.begin(), op.output.strides.end()}};
}

bool add_gradient(const VectorOp& op, std::size_t input, const View& slope, Gradients& gradients) {
  return std::visit(VectorBackward(op, input, slope, gradients), op.function);
}

}  // namespace systolab
