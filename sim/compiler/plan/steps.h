// The steps of a plan. Each is one operation of the graph, with what the compiler has decided for
// it.
// Every kind has these functions, so that the passes which call them need not know the kinds:
//   inputs_readable_on_chip  the inputs that it could read on chip, if one were left there
//   tile_sizes               what its tiles need of the scratchpads
//   visit_uses               how it goes through its tensors, which decides their layouts
//   take_tiles_of            copies the mapper's choices from the same operation in another plan
#pragma once

#include "models/spec/arithmetic.h"
#include "models/spec/output_stage.h"
#include "sim/compiler/graph/graph.h"
#include "sim/compiler/plan/buffer.h"
#include "sim/compiler/plan/layout.h"
#include "sim/compiler/plan/mapping.h"

namespace systolab {

struct Plan;

// Which of a step's tensors are on chip as a whole, in the memory that holds inputs.
struct Residence {
  std::optional<TensorId> kept_input;  // which the step before left there
  bool keeps_output = false;
  bool stores_output = true;  // to DRAM
};

// A step's tiles of each operand.
struct TileSizes {
  PerOperand<Count> bytes;              // of the largest
  PerOperand<Count> counts{{2, 2, 2}};  // of tiles; only 1 or more than 1 matters
};

// Is called for each tensor that a step uses, with its access pattern and whether that is on chip.
using UseVisitor = std::function<void(TensorId, const TensorUse&, bool is_on_chip)>;

// What every step has.
struct StepBase {
  int layer = 0;
  TensorIds inputs;
  TensorId output = 0;
  Residence residence;
  PerOperand<Buffer> buffers;
  PerMemory<Count> occupancy;  // bytes of the slots that it uses, and of the tensors kept on chip

 protected:
  void visit_output(const TensorUse& use, const UseVisitor& visit) const {
    if (residence.keeps_output) visit(output, use, true);
    if (residence.stores_output) visit(output, use, false);
  }
};

// A GEMM or a convolution, on the array.
struct MatrixStep : StepBase {
  LoweredMatrixOp op;
  Arithmetic arithmetic;
  int number_format = 0;                    // see Compute::Mode
  std::optional<OutputStage> output_stage;  // none if it stores partial sums
  Mapping mapping;
  Count spill_address = 0;  // in DRAM, of partial sums that do not stay on chip

  // As the mapper sees it.
  TilingProblem problem(const Plan& plan) const;
  // The bytes of partial sums that each core spills; 0 if they stay on chip until they are
  // complete.
  Count spill_bytes() const;

  TensorIds inputs_readable_on_chip() const { return {op.operands[Operand::input].tensor}; }
  TileSizes tile_sizes(const Plan& plan) const;
  void visit_uses(const UseVisitor& visit) const;
  void take_tiles_of(const MatrixStep& other) { mapping = other.mapping; }
};

// Work for the vector unit.
struct VectorStep : StepBase {
  LoweredVectorOp op;
  VectorProgram program;
  std::optional<OutputStage> output_stage;  // if it finishes a GEMM
  Coordinates tile;                         // of the outputs

  // The positions of one input that tiles of this size read: the largest tile, and all together.
  struct Reads {
    Count most = 1;
    double total = 1;
  };
  Reads reads(std::size_t input, const Coordinates& tile_size) const;
  // The bits that an element of the input takes in a slot, which is 0 if it is read where it lies.
  int slot_bits(std::size_t input) const;
  Count input_tile_bytes(std::size_t input) const;

  TensorIds inputs_readable_on_chip() const { return inputs; }
  TileSizes tile_sizes(const Plan& plan) const;
  void visit_uses(const UseVisitor& visit) const;
  void take_tiles_of(const VectorStep& other) { tile = other.tile; }
};

// An explicit im2col, which the DMA does.
struct Im2colStep : StepBase {
  Im2colOp op;
  Box tile = unit_box;

  Count input_bytes(const Plan& plan, const Box& tile_size) const;

  static TensorIds inputs_readable_on_chip() { return {}; }
  TileSizes tile_sizes(const Plan& plan) const { return {{{input_bytes(plan, tile), 0, 0}}}; }
  void visit_uses(const UseVisitor& visit) const;
  void take_tiles_of(const Im2colStep& other) { tile = other.tile; }
};

// Messages between chips.
struct CollectiveStep : StepBase {
  CollectiveOp op;

  static TensorIds inputs_readable_on_chip() { return {}; }
  static TileSizes tile_sizes(const Plan& /*plan*/) { return {}; }
  static void visit_uses(const UseVisitor& /*visit*/) {}
  static void take_tiles_of(const CollectiveStep& /*other*/) {}
};

// A step of any kind. `step->layer` gives what they all have.
class Step {
 public:
  template <std::derived_from<StepBase> Kind>
  explicit Step(Kind step) : kind_(std::move(step)) {}

  // Calls `visitor` with the step as its own kind.
  decltype(auto) visit(const auto& visitor) const { return std::visit(visitor, kind_); }
  decltype(auto) visit(const auto& visitor) { return std::visit(visitor, kind_); }

  const StepBase& operator*() const {
    return std::visit([](const StepBase& base) -> const StepBase& { return base; }, kind_);
  }
  StepBase& operator*() {
    return std::visit([](StepBase& base) -> StepBase& { return base; }, kind_);
  }
  const StepBase* operator->() const { return &**this; }
  StepBase* operator->() { return &**this; }

  // Null if it is of another kind.
  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&kind_);
  }
  template <class Kind>
  Kind* as() {
    return std::get_if<Kind>(&kind_);
  }

 private:
  std::variant<MatrixStep, VectorStep, Im2colStep, CollectiveStep> kind_;
};

}  // namespace systolab
