// A plan: everything that is decided before the first command is made.
#pragma once

#include "models/spec/arithmetic.h"
#include "models/spec/command.h"
#include "models/spec/output_stage.h"
#include "sim/compiler/layout.h"
#include "sim/compiler/mapping.h"
#include "sim/compiler/vector_tiles.h"

namespace systolab {

struct PlannedTensor {
  NumberFormat format;
  Count bytes = 0;
  std::optional<Home> dram;
  std::optional<Home> chip;  // in the input scratchpad, between the step that makes it and the next
  bool is_table_rows = false;
};

// A part of a scratchpad, for one or two slots.
struct Region {
  Count address = 0;
  Count bytes = 0;
  Count tile_bytes = 0;
  Count slots = 1;

  Count slot_address(Count slot) const { return address + slot * (bytes / 2); }
};

// One operation, with its tiles and its places.
struct Step {
  std::optional<TensorId> kept_input;  // which the step before left on chip
  bool keeps_output = false;
  bool stores_output = true;  // to DRAM

  // Of a GEMM; im2col has only the tile.
  Mapping mapping;
  Arithmetic arithmetic;
  OutputStage stage;
  int number_format = 0;
  Count spill_address = 0;  // of partial sums that do not stay on chip
  Count spill_bytes = 0;    // for each core

  // Of a vector operation.
  VectorProgram program;
  VectorTiling tiling;

  PerOperand<Region> regions;
  PerOperand<Count> occupancy;  // bytes of the slots that it uses, and of the tensors kept on chip
};

// Commands that a user wrote, in place of the mapper's. They point into the plan's step.
struct Schedule {
  std::vector<Command> commands;
  std::vector<std::string> places;  // the file and line of each
};

struct Plan {
  Network network;  // lowered; it has an operation for each step
  std::vector<PlannedTensor> tensors;
  std::vector<Step> steps;
  Schedule schedule;
  PerOperand<Count> scratchpad_bytes;
  Count dram_bytes = 0;
  bool overlap_layers = false;
  ArrayConfig array;
  Count cores = 1;
  bool has_values = false;
};

}  // namespace systolab
