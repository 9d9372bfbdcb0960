// The commands that the controller runs. Each kind has an in-order queue of its own.
#pragma once

#include <boost/container/small_vector.hpp>
#include <memory>
#include <optional>
#include <variant>

#include "models/spec/arithmetic.h"
#include "models/spec/counters.h"
#include "models/spec/im2col.h"
#include "models/spec/output_stage.h"
#include "models/spec/sparsity.h"
#include "models/spec/strided.h"
#include "models/spec/vector_function.h"

namespace systolab {

// The bytes of a scratchpad that hold one tile.
struct Slot {
  Operand scratchpad = Operand::input;
  Count address = 0;
  Count bytes = 0;
};

// What a command can wait for. Each is reached in its queue's order, so a count says how far.
enum class Milestone : std::uint8_t {
  load_done,
  input_read,
  weight_read,
  compute_done,
  vector_done,
  store_done,
  stage_done  // with several cores: all have stored their shares of one more operation
};
using Milestones = EnumArray<Milestone, Count, 7>;

constexpr Milestone last_read_of(Operand operand) {
  return operand == Operand::input ? Milestone::input_read : Milestone::weight_read;
}

// DRAM to a scratchpad. `from` and `to` list the same elements in the same order.
struct Load {
  Traffic traffic = Traffic::input;
  Strided from;
  Strided to;
  Slot slot;
  const Packing* packing = nullptr;
};

// All the folds of one tile: `groups` GEMMs of the same shape, `pack` of them at a time along the
// array's diagonal. The weight slot holds [group][k][n], and the output slot [m][group][n].
struct Compute {
  // How the PEs are set up. The array empties before it changes.
  struct Mode {
    Dataflow dataflow = Dataflow::ws;
    int number_format = 0;      // differs between Computes whose PEs round or saturate differently
    Count selector_inputs = 1;  // that a PE's selector chooses from
    bool operator==(const Mode&) const = default;
  };

  Mode mode;
  Im2col input;
  Count n = 1;
  Count groups = 1;
  Count pack = 1;
  const Arithmetic* arithmetic = nullptr;
  Count first_filter = 0;   // of the layer's, which picks the weights' zero points
  bool accumulate = false;  // add to the output slot, rather than overwrite it
  PerOperand<Slot> slots;
  std::shared_ptr<const SparseTile> sparse;  // then its parts are the GEMMs

  // The block-diagonal GEMM that `packed` groups make.
  GemmShape shape(Count packed = 1) const {
    return {{input.rows(), input.columns() * packed, n * packed}};
  }

  // Calls `visit` with each shape of GEMM in turn, how many have it, and the groups in each.
  template <class Visit>
  void for_each_shape(const Visit& visit) const {
    if (sparse) {
      for (const SparseTile::Part& part : sparse->parts)
        visit(GemmShape{{input.rows(), part.depth, part.cols}}, 1, 1);
      return;
    }
    if (groups >= pack) visit(shape(pack), groups / pack, pack);
    if (groups % pack > 0) visit(shape(groups % pack), 1, groups % pack);
  }
};

// One tile of a vector function: from the input scratchpad, to a dense tile in the output's.
struct Vector {
  struct Input {
    Slot slot;
    Count first = 0;  // in elements from the slot's start: where position 0 of the tensor would be
    Coordinates pitches;
    Count elements = 0;
  };
  const VectorProgram* program = nullptr;
  Coordinates origin, extent;  // of the tile, in the whole output
  boost::container::small_vector<Input, 2> inputs;
  Slot output;
  Count operations = 0;
};

// A scratchpad to DRAM, or to the input scratchpad, which keeps an output on chip; or a message to
// the next chip.
struct Store {
  Traffic traffic = Traffic::output;
  Slot slot;
  std::variant<Strided, Im2col> from;  // an Im2col is read as [row][channel][tap]
  Strided to;
  std::optional<Slot> to_slot;
  const OutputStage* stage = nullptr;  // none for partial sums and copies
  Count first_channel = 0;             // the tile's channels, which pick the stage's biases
  Count channels = 1;
  int tensor = -1;  // names what is stored, for an observer
  const Packing* packing = nullptr;
  bool over_link = false;
  Count sharers = 0;  // if it is a core's last of an operation: the cores that share that
};

struct Command {
  int layer = 0;
  Milestones awaits;  // beyond what its slots imply: a Load of what a Store wrote, say
  std::variant<Load, Compute, Vector, Store> action;
};

// Commands in program order, made as they are asked for.
class CommandSource {
 public:
  virtual ~CommandSource() = default;
  // Null at the end. The command is valid until the next call.
  virtual const Command* next() = 0;
};

}  // namespace systolab
