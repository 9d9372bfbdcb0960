#include "sim/workload/layers/recurrent.h"

#include "sim/workload/layers/elementwise.h"
#include "sim/workload/layers/matrix.h"
#include "sim/workload/layers/movement.h"

namespace systolab {
namespace {

// One direction of the layer.
class Pass {
 public:
  Pass(Builder& builder, const Recurrent& layer, Count direction)
      : builder_(builder),
        layer_(layer),
        direction_(direction),
        hidden_(layer.recurrent_weights.shape[2]) {}

  View project(const View& input) {
    return matmul(builder_, input, permute(select(layer_.weights, 0, direction_), {1, 0}),
                  bias(0, layer_.gates()));
  }

  // Writes the new hidden state to `into`, and gives the new cell state.
  View step(const View& projected, const View& hidden, const View& cell, const View& into) {
    const Count together =
        layer_.cell == Recurrent::Cell::gru && !layer_.linear_before_reset ? 2 : layer_.gates();
    const View recurrent = recur(hidden, 0, together);
    const auto gate = [&](Count index) {
      return call("add", {part(projected, index), part(recurrent, index)});
    };

    if (layer_.cell == Recurrent::Cell::rnn) {
      const bool relu = layer_.activation == "relu";
      apply(builder_, relu ? "max" : layer_.activation,
            relu ? std::vector<Argument>{gate(0), 0.0} : std::vector<Argument>{gate(0)}, into);
      return cell;
    }
    if (layer_.cell == Recurrent::Cell::gru) {
      const View reset = call("sigmoid", {gate(1)});
      const View gated = layer_.linear_before_reset
                             ? call("multiply", {reset, part(recurrent, 2)})
                             : recur(call("multiply", {reset, hidden}), 2, 1);
      const View candidate = call("tanh", {call("add", {part(projected, 2), gated})});
      apply(builder_, "multiply_add",
            {call("sigmoid", {gate(0)}), call("subtract", {hidden, candidate}), candidate}, into);
      return cell;
    }
    const auto opening = [&](Count index, const View& state) {
      if (!layer_.peepholes) return call("sigmoid", {gate(index)});
      return call(
          "sigmoid",
          {call("multiply_add",
                {state, part(select(*layer_.peepholes, 0, direction_), index), gate(index)})});
    };
    const View added = call("multiply", {opening(0, cell), call("tanh", {gate(3)})});
    View next = call("multiply_add", {opening(2, cell), cell, added});
    apply(builder_, "multiply", {opening(1, next), call("tanh", {next})}, into);
    return next;
  }

 private:
  View call(std::string_view function, const std::vector<Argument>& arguments) {
    return apply(builder_, function, arguments);
  }
  View part(const View& gates, Count index) const {
    return slice(gates, std::ssize(gates.shape) - 1, index * hidden_, hidden_);
  }

  View recur(const View& hidden, Count first_gate, Count gates) {
    const View weights = slice(select(layer_.recurrent_weights, 0, direction_), 0,
                               first_gate * hidden_, gates * hidden_);
    return matmul(builder_, hidden, permute(weights, {1, 0}),
                  bias(layer_.gates() + first_gate, gates));
  }

  Epilogue bias(Count first_gate, Count gates) const {
    if (!layer_.bias) return {layer_.has_bias};
    const View view =
        dense_view(0, {gates * hidden_}, (direction_ * 2 * layer_.gates() + first_gate) * hidden_);
    return {true, [view, all = layer_.bias] { return values_in(view, all()); }};
  }

  Builder& builder_;
  const Recurrent& layer_;
  Count direction_, hidden_;
};

}  // namespace

RecurrentResults recurrent(Builder& builder, const View& input, const Recurrent& layer) {
  const Count directions = layer.directions();
  const Shape& state_shape = layer.recurrent_weights.shape;
  const Count hidden = state_shape.empty() ? 0 : state_shape.back();
  if (input.shape.size() != 3 || state_shape != Shape{directions, layer.gates() * hidden, hidden} ||
      layer.weights.shape != Shape{directions, layer.gates() * hidden, input.shape[2]}) {
    throw InputError("an input of shape {} and weights of shapes {} and {} do not go together",
                     shape_text(input.shape), shape_text(layer.weights.shape),
                     shape_text(state_shape));
  }
  const Count steps = input.shape[0];
  constexpr Count most_steps = 100'000;  // each is several operations
  if (steps > most_steps)
    throw InputError("its {} steps are past the limit of {}", steps, most_steps);
  const Count batch = input.shape[1];
  const Shape states{directions, batch, hidden};
  const auto first_state = [&](const std::optional<View>& given) {
    if (given) return broadcast(*given, states);
    const Count count = elements_of(states);
    View zeros = builder.constant("zeros", states, [count] { return std::vector<double>(count); });
    builder.tensor(zeros).role = Tensor::Role::input;  // each sample has its own state
    return zeros;
  };
  const View first_hidden = first_state(layer.first_hidden);
  const View first_cell = first_state(layer.first_cell);

  const View sequence = builder.activation({steps, directions, batch, hidden});
  std::vector<View> last_hidden;
  std::vector<View> last_cell;
  for (Count direction = 0; direction < directions; ++direction) {
    Pass pass(builder, layer, direction);
    const View projected = pass.project(input);
    View state = select(first_hidden, 0, direction);
    View cell = select(first_cell, 0, direction);
    for (Count done = 0; done < steps; ++done) {
      const bool backwards = direction == 1 || layer.direction == Recurrent::Direction::reverse;
      const Count step = backwards ? steps - 1 - done : done;
      const View next = select(select(sequence, 0, step), 0, direction);
      cell = pass.step(select(projected, 0, step), state, cell, next);
      state = next;
    }
    last_hidden.push_back(reshape(builder, state, {1, batch, hidden}));
    last_cell.push_back(reshape(builder, cell, {1, batch, hidden}));
  }
  RecurrentResults results{sequence, concat(builder, last_hidden, 0),
                           concat(builder, last_cell, 0)};

  Layer& row = builder.layer();
  row.groups = directions;
  row.shape = {{steps * batch, input.shape[2] + hidden, layer.gates() * hidden}};
  row.biases = layer.has_bias ? directions * 2 * layer.gates() * hidden : 0;
  row.output = sequence.shape;
  return results;
}

}  // namespace systolab
