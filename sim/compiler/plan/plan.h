// A plan: everything that is decided before the first command is made. Nothing changes it once
// compile() has returned it. What a run's values add to it is in a PlanValues beside it.
#pragma once

#include "sim/compiler/plan/steps.h"
#include "sim/compiler/plan/written_command.h"

namespace systolab {

struct PlannedTensor : LoweredTensor {
  NumberFormat format;
  Count bytes = 0;
  bool is_table_rows = false;  // of an embedding, which the host looks up
  // Where it lies. It has each of the two only if some step uses it there.
  std::optional<Placement> dram, chip;
};

struct Plan {
  LoweredOutline network;
  std::vector<PlannedTensor> tensors;
  std::vector<Step> steps;              // in the order in which they run
  std::vector<WrittenCommand> written;  // if there are any, they take the place of the step's own

  // What it takes for granted of the machine, and of how that is used.
  ArrayConfig array;
  Count cores = 1;
  MemoryTable scratchpads;
  bool overlap_layers = false;

  PerMemory<Count> scratchpad_bytes;  // an unbounded one is as large as the steps need
  Count dram_bytes = 0;

  // The memory in which whole tensors stay on chip.
  MemoryId kept_memory() const { return scratchpads.holder[Operand::input]; }
  // The bytes that such tensors take of a memory during a step.
  Count kept_bytes(const StepBase& step, MemoryId memory) const;
  // The bytes that they leave for an operand's tiles. Operands that share a memory get equal parts.
  Count room_for(const StepBase& step, Operand operand) const;
  // All the GEMMs. Reports and checks find them here, and not by looking at each kind of step.
  std::vector<const MatrixStep*> matrix_steps() const;
};

// The part of a run that depends on its values.
struct PlanValues {
  // By step, for its output stage. It is empty in a run that computes no values.
  std::vector<ChannelValues> channels;
  // By tensor, if the zeros of real values were counted. They replace the tensors' own.
  std::vector<Packing> packings;
};
inline const PlanValues no_values;

}  // namespace systolab
