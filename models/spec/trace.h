// What the hardware shows to a trace. None of it is made unless something observes it.
#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "models/spec/command.h"

namespace systolab {

// A command's cycles, from when it was issued or the one before it in its queue was done.
struct CommandSpan {
  Queue queue;
  int layer;
  Count start, end;
  Count bytes = 0;                    // of a transfer or a message
  Operand operand = Operand::output;  // whose slot a transfer fills or empties
  const Strided* far_end = nullptr;   // of a transfer; only during the observer's call
  Count core = 0;
};
using CommandObserver = std::function<void(const CommandSpan&)>;

// A tile of a tensor, as a Store or a Move writes it.
struct WrittenTile {
  int tensor;
  const Strided& to;
  bool is_on_chip;
  const std::byte* data;  // in the order of `to`; null in a run without values
};
using TileObserver = std::function<void(const WrittenTile&)>;

struct Signal {
  Word value = 0;
  bool valid = false;
  bool operator==(const Signal&) const = default;
};

// A PE at the end of a cycle.
struct PeFrame {
  bool mac = false;
  Signal left;
  Signal other;  // the stationary operand, or under OS the one from above
  Signal sum;
  Signal shadow;
};

// A row of an operand's matrix, in the tile, of which some columns cross an edge in this cycle.
struct WordPlace {
  Count row = -1;  // if there is none
  Count first = 0, lanes = 0;
};

struct ArrayFrame {
  Count cycle = 0;
  Dataflow dataflow = nullptr;
  std::vector<PeFrame> pes;         // row by row; column 0's `left` is the left edge's port
  std::vector<Signal> top, bottom;  // the ports of the columns, inside the skew registers
  WordPlace left_word, top_word, bottom_word;
  bool ends_fold = false;
};

struct FrameObserver {
  std::function<void(const ArrayFrame&)> show;
  Count first_cycle = 0, last_cycle = std::numeric_limits<Count>::max();
};

}  // namespace systolab
