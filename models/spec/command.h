// The commands that a core's controller runs. Each does one thing, and waits in an in-order queue.
// A command's pointers lead only to constant descriptions, such as a layer's number formats, so an
// encoding can replace each by an index into a table.
#pragma once

#include <boost/container/small_vector.hpp>
#include <memory>
#include <variant>

#include "models/spec/arithmetic.h"
#include "models/spec/counters.h"
#include "models/spec/im2col.h"
#include "models/spec/memory.h"
#include "models/spec/output_stage.h"
#include "models/spec/sparsity.h"
#include "models/spec/strided.h"
#include "models/spec/vector_function.h"

namespace systolab {

// What a command can wait for. The commands of a queue reach each milestone in their order, so a
// count says how far the queue has come.
enum class Milestone : std::uint8_t {
  load_done,
  input_read,   // a Compute has read the last of its inputs, whose slot is then free
  weight_read,  // likewise for its weights
  compute_done,
  vector_done,
  store_done,
  send_done,
  barrier_passed
};
using Milestones = EnumArray<Milestone, Count, 8>;

constexpr Milestone last_read_of(Operand operand) {
  return operand == Operand::input ? Milestone::input_read : Milestone::weight_read;
}

enum class Queue : std::uint8_t { load, compute, vector, store, link };
template <class T>
using PerQueue = EnumArray<Queue, T, 5>;
inline constexpr PerQueue<std::string_view> queue_names{
    {"load", "compute", "vector", "store", "link"}};
// The milestone that a queue's commands reach when they end.
inline constexpr PerQueue<Milestone> end_of{{Milestone::load_done, Milestone::compute_done,
                                             Milestone::vector_done, Milestone::store_done,
                                             Milestone::send_done}};

// DRAM to a scratchpad. `from` and `to` list the same elements in the same order.
struct Load {
  static constexpr Queue queue = Queue::load;

  Operand operand = Operand::input;  // that the tile is to the command which will use it
  Traffic traffic = Traffic::input;
  Strided from;
  Strided to;
  Slot slot;
  const Packing* packing = nullptr;  // if the tensor is compressed in DRAM
};

// All the folds of one tile: `groups` GEMMs of the same shape, `pack` of them at a time along the
// array's diagonal. The weight slot holds [group][k][n], and the output slot [m][group][n].
struct Compute {
  static constexpr Queue queue = Queue::compute;

  // How the PEs are set up. The array empties before it changes.
  struct Mode {
    Dataflow dataflow = nullptr;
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
  std::shared_ptr<const SparseTile> sparse;  // if zeros are skipped; its parts are then the GEMMs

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

// One tile of a vector function. Its output is dense in its slot.
struct Vector {
  static constexpr Queue queue = Queue::vector;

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

// How a Store or a Move reads a tile of results out of its slot.
struct Readout {
  Slot slot;
  Strided elements;
  const OutputStage* stage = nullptr;     // none if the words leave as they are
  const ChannelValues* values = nullptr;  // the stage's, in a run with values
  Count first_channel = 0;                // the tile's output channels, which pick among those
  Count channels = 1;
};

// Results from a scratchpad to DRAM.
struct Store {
  static constexpr Queue queue = Queue::store;

  Traffic traffic = Traffic::output;
  Readout from;
  Strided to;
  int tensor = -1;  // names what is stored, for an observer; -1 for partial sums that spill
  const Packing* packing = nullptr;
};

// Results from one slot to another, where they stay on chip as the next operation's input.
struct Move {
  static constexpr Queue queue = Queue::store;

  Readout from;
  Strided to;
  Slot to_slot;
  int tensor = -1;
};

// A tile of an image to DRAM as its im2col matrix, in the order [row][channel][tap].
struct StoreIm2col {
  static constexpr Queue queue = Queue::store;

  Slot slot;
  Im2col from;
  Strided to;
};

// A message to the next chip.
struct Send {
  static constexpr Queue queue = Queue::link;

  Count bytes = 0;
};

// Says that this core has finished its share of an operation. When all `cores` that have a share
// have said so, every core of the chip reaches Milestone::barrier_passed. The controller runs it
// itself, so it is in no queue and takes no room in the controller's window.
struct Barrier {
  Count cores = 1;
};

struct Command {
  int layer = 0;
  Milestones awaits;  // beyond what its slots imply: a Load of what a Store wrote, say
  std::variant<Barrier, Load, Compute, Vector, Store, Move, StoreIm2col, Send> action;
};

// Commands in program order, made as they are asked for.
class CommandSource {
 public:
  virtual ~CommandSource() = default;
  // Null at the end. The command is valid until the next call.
  virtual const Command* next() = 0;
};

}  // namespace systolab
