// An experiment: a machine, a workload, and how to map one onto the other. keys.cpp declares each
// key, with its default and range.
#pragma once

#include <map>
#include <optional>

#include "models/spec/machine.h"
#include "models/spec/number_format.h"
#include "models/spec/sparsity.h"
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
  // The same with more bits, as far as 32. A float has range to spare.
  Format widened(int more) const;
  std::string name() const;
  bool operator==(const Format&) const = default;
};

struct Formats {
  Format input, weight, accumulator, output;
};

// What the transforms of F(2x2, 3x3) add: an input is a sum of four, and a weight of nine quarters.
inline constexpr int winograd_input_bits = 2, winograd_weight_bits = 4;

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
  Dataflow dataflow = nullptr;
  std::optional<LoopOrder> order;
  PerDim<std::vector<Count>> tile;  // empty if free; else a size, or the sides of a box
  std::optional<Count> groups;
  Node origin;
};

enum class Objective : std::uint8_t { latency, energy, edp };
enum class Lowering : std::uint8_t { implicit, explicit_matrix, winograd };
enum class CoreSplit : std::uint8_t { automatic, m, n, k, batch };

struct MappingSettings {
  Objective objective = Objective::latency;
  CoreSplit split = CoreSplit::automatic;
  bool double_buffering = false;
  bool keep_on_chip = false;
  bool overlap_layers = false;
  bool pack_groups = false;
  std::map<std::string, Pin> layers;
  bool has_commands = false;  // the file that `mapping.commands` names takes the mapper's place
};

struct SparsitySettings {
  Pattern pattern;
  Count block_channels = 0, block_filters = 0;  // 0 if no blocks are skipped
  Codec weight_codec = Codec::none, activation_codec = Codec::none;
  double weight_density = 1, block_density = 1, activation_density = 1;
  bool prune = false;
  std::vector<Node> dense_layers;

  bool shortens_gemms() const { return pattern.is_sparse() || block_channels > 0; }
};

enum class Mode : std::uint8_t { inference, training };
enum class Loss : std::uint8_t { mse, cross_entropy };

struct TrainingSettings {
  Loss loss = Loss::mse;
  double learning_rate = 0;
  Count epochs = 1, seed = 0;
};

struct Experiment {
  Machine machine;

  PrecisionSettings precision;
  MappingSettings mapping;
  Lowering lowering = Lowering::implicit;
  SparsitySettings sparsity;
  Mode mode = Mode::inference;
  TrainingSettings training;
  Count chips = 1;
  double link_pj_per_bit = 0;
  Count batch = 1;
  bool skip_unsupported = false;
  std::string dram_device;
  Count technology_nm = 0;
  Technology technology;

  // The value of each key, by its place in keys(), as written or defaulted.
  std::vector<std::shared_ptr<const Node>> values;
  // What was set in single layers of the workload. Each value has the key that set it as its path.
  std::vector<Node> layer_changes;

  const Node& value_of(std::string_view key) const;
  // Whether the key is not at its default.
  bool is_changed(std::string_view key) const;
  const Node& workload() const { return value_of("workload"); }

  // Throws an InputError unless it is dense inference by im2col on one core, as `purpose` needs.
  void require_plain(std::string_view purpose) const;
  // Likewise, unless its array is the systolic one.
  void require_systolic(std::string_view purpose) const;
  // Every key, resolved. Read as an experiment file, it gives this experiment again.
  Node describe() const;
};

}  // namespace systolab
