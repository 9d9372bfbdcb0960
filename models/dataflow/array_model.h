// The interface of a kind of array. The mapper, the simulator, the costs and `explain` ask it, and
// know no dataflow by name. To add one, derive from ArrayModel and register it in the same file:
// examples/own_array does that.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "models/dataflow/clocked_array.h"
#include "models/spec/machine.h"

namespace systolab {

// A fold is the part of a GEMM that the array takes at once. A block of one operand stays in the
// PEs, and the dimension that this operand lacks streams past it, one word in each cycle.
struct FoldShape {
  Operand stationary = Operand::weight;
  // The size of that block, which has one element for each PE. It is 1 along streamed().
  GemmShape lanes;
  // The cycles of a fold besides those in which its words stream in.
  Count preload = 0;  // before the first word: the stationary operand enters
  Count fill = 0;     // after the last word: it makes its way through the array
  Count drain = 0;    // after that: sums that stayed in the PEs leave

  Dim streamed() const { return reuse_dim[stationary]; }
};

// What an array is built of besides a multiplier and an adder in each PE, for its area.
struct ArrayParts {
  // An array with several dataflows has the widest of the registers that share a name.
  struct Register {
    Count bits = 0;
    bool is_switched = true;  // such an array then needs a multiplexer before it
  };
  std::map<std::string_view, Register> in_each_pe;
  std::map<std::string_view, Count> edge_bits;  // of all the registers of a name around the array
  PerOperand<Count> word_lanes;  // elements that cross an edge together: a scratchpad's word
};

// A model has no state, so each question comes with the array's size and options.
class ArrayModel {
 public:
  virtual ~ArrayModel() = default;

  // The value of the key `array.dataflow` that picks it: lower-case letters, digits and _.
  virtual std::string_view name() const = 0;
  // For `explain`, which puts it between "Under NAME, " and a full stop.
  virtual std::string description() const = 0;

  virtual FoldShape fold(const ArrayConfig& array) const = 0;
  // Under `array.overlap_folds`: the cycles from the start of a fold that streams `words` words to
  // the start of the next, which streams `next_words`.
  virtual Count interval(const ArrayConfig& array, Count words, Count next_words) const = 0;
  // That law as text for `explain`, in which T stands for the words of both folds.
  virtual std::string interval_formula(const ArrayConfig& array) const = 0;

  // What all the folds of a GEMM move, for their energy. Only four counters are read, each by
  // operand:
  //   edge         elements that enter or leave the array, each of which is a scratchpad's access
  //   pe_writes    writes to registers in the PEs
  //   skew_writes  writes to registers around the array
  //   hops         lengths of one PE that values travel, whether to a neighbour or on a long wire
  virtual ArrayCounters activity(const ArrayConfig& array, const GemmShape& gemm) const = 0;
  // `bits` is the width of a register for each operand.
  virtual ArrayParts parts(const ArrayConfig& array, const PerOperand<Count>& bits) const = 0;

  // The array for `detail: register`, or null if it has only its laws. It must find its time and
  // its counts by clocking, so that it is a check on those.
  virtual std::unique_ptr<ClockedArray> clocked(const ArrayConfig& /*array*/) const {
    return nullptr;
  }
  // Whether its PEs can pick their inputs by a weight's index, as N:M sparsity needs.
  virtual bool has_selectors() const { return false; }
};

// Keeps the model for the rest of the program, and makes its name known to every key that takes a
// dataflow. Call it to initialise a constant at namespace scope, so that it runs before main().
Dataflow register_array(std::unique_ptr<const ArrayModel> model);

// In the order in which they were registered.
const std::vector<Dataflow>& all_dataflows();
// Throws std::invalid_argument if none has this name.
Dataflow dataflow_named(std::string_view name);

}  // namespace systolab
