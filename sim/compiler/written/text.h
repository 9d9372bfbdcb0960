// Commands as text (docs/commands.md).
#pragma once

#include <ostream>

#include "sim/compiler/plan/plan.h"

namespace systolab {

// One command, as it was written.
struct ParsedCommand {
  enum class Verb : std::uint8_t { load, compute, store };

  Node origin;
  std::string label;
  Verb verb = Verb::load;
  Operand operand = Operand::output;  // of a transfer
  bool partial = false;               // it moves partial sums
  Tile tile;                          // whole along the loops that are not named
  EnumArray<Loop, bool, all_loops.size()> named;
  PerOperand<Count> addresses;
  bool adds = false;
  Dataflow dataflow = nullptr;  // if it names one
  Count pack = 1;
  std::vector<std::string> after;
};

// `size` is that of the layer's loops.
std::vector<ParsedCommand> read_commands(const std::filesystem::path& file, const Box& size);
void write_commands(std::ostream& out, const Plan& plan, const Experiment& experiment);

// The tile's ranges along the loops that index `operand`, or along all.
std::string ranges_text(const Tile& tile, const Box& size, std::optional<Operand> operand);
// What a loop is called in the ranges of a layer of this size.
std::string_view loop_name(Loop loop, const Box& size);

}  // namespace systolab
