// RNN, LSTM and GRU, with ONNX's shapes and order of gates.
#pragma once

#include "sim/workload/builder.h"

namespace systolab {

struct Recurrent {
  enum class Cell : std::uint8_t { rnn, gru, lstm };
  enum class Direction : std::uint8_t { forward, reverse, bidirectional };

  Cell cell = Cell::rnn;
  Direction direction = Direction::forward;
  std::string activation = "tanh";  // of a plain RNN
  bool linear_before_reset = true;  // of a GRU
  View weights;                     // (directions, gates x hidden, inputs)
  View recurrent_weights;           // (directions, gates x hidden, hidden)
  bool has_bias = false;
  Values bias;                    // (directions, 2 x gates x hidden): the inputs', then the state's
  std::optional<View> peepholes;  // (directions, 3 x hidden)
  std::optional<View> first_hidden, first_cell;  // (directions, batch, hidden); else zeros

  Count gates() const { return cell == Cell::lstm ? 4 : cell == Cell::gru ? 3 : 1; }
  Count directions() const { return direction == Direction::bidirectional ? 2 : 1; }
};

struct RecurrentResults {
  View sequence;  // (steps, directions, batch, hidden)
  View last_hidden, last_cell;
};

// `input` is (steps, batch, inputs). One GEMM takes the inputs of all steps; each step's state then
// needs the step before.
RecurrentResults recurrent(Builder& builder, const View& input, const Recurrent& layer);

}  // namespace systolab
