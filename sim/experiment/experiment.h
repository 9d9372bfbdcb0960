// An experiment: a machine, a workload, and how to map one onto the other. keys.cpp declares each
// key, with its default and range.
#pragma once

#include <map>
#include <optional>

#include "models/spec/machine.h"
#include "models/spec/number_format.h"
#include "sim/experiment/technology.h"
#include "sim/input/node.h"

namespace systolab {

// How an operand is stored: as one of the precisions, or in fixed point within the next that is
// wide enough.
struct Format {
  Precision storage = Precision::int8;
  int bits = 8;
  std::optional<int> frac;

  static Format of(Precision precision) { return {precision, precision_bits[precision], {}}; }
  std::string name() const;
  bool operator==(const Format&) const = default;
};

struct Formats {
  Format input, weight, accumulator, output;
};

struct PrecisionSettings {
  Formats formats;
  std::map<std::string, std::pair<Formats, Node>> layers;
  Rounding rounding = Rounding::nearest_even;
  bool wraps = false;
  Count table_size = 0;

  const Formats& of_layer(const std::string& name) const {
    const auto found = layers.find(name);
    return found == layers.end() ? formats : found->second.first;
  }
};

using LoopOrder = std::array<Dim, 3>;  // outermost first

// The parts of a layer's mapping that the user has fixed.
struct Pin {
  std::optional<Dataflow> dataflow;
  std::optional<LoopOrder> order;
  PerDim<std::vector<Count>> tile;  // empty if free; else a size, or the sides of a box
  std::optional<Count> groups;
  Node origin;
};

enum class Objective : std::uint8_t { latency, energy, edp };
enum class Lowering : std::uint8_t { implicit, explicit_matrix };

struct MappingSettings {
  Objective objective = Objective::latency;
  bool double_buffering = false;
  bool keep_on_chip = false;
  bool overlap_layers = false;
  bool pack_groups = false;
  std::map<std::string, Pin> layers;
  bool has_commands = false;  // the file that `mapping.commands` names takes the mapper's place
};

struct Experiment {
  Machine machine;
  std::optional<Dataflow> dataflow;             // none: the best for each layer
  PerOperand<std::optional<Count>> scratchpad;  // bytes; none: unbounded
  PrecisionSettings precision;
  MappingSettings mapping;
  Lowering lowering = Lowering::implicit;
  Count batch = 1;
  bool skip_unsupported = false;
  std::string dram_device;
  Count technology_nm = 0;
  Technology technology;

  // The value of each key, by its place in keys(), as written or defaulted.
  std::vector<std::shared_ptr<const Node>> values;

  const Node& value_of(std::string_view key) const;
  const Node& workload() const { return value_of("workload"); }

  // Every key, resolved. Read as an experiment file, it gives this experiment again.
  Node describe() const;
};

}  // namespace systolab
