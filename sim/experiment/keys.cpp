#include "sim/experiment/keys.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include "models/dataflow/array_model.h"
#include "sim/experiment/dataflow_settings.h"
#include "sim/experiment/dram_device.h"
#include "sim/experiment/layer_settings.h"
#include "sim/experiment/sparsity_settings.h"
#include "sim/input/builtin.h"
#include "sim/input/yaml.h"

namespace systolab {
namespace {

using Binding = Key::Binding;

// A function from an experiment, const or not, to one of its members.
#define MEMBER(path) \
  [](auto& experiment) -> auto& { return experiment.path; }

template <class T>
Node scalar_of(const T& value) {
  return Node::scalar(fmt::format("{}", value));
}

template <class Member, class Read>
Binding bind(std::string values, Member member, Read read) {
  return {std::move(values), [=](const Node& node, Experiment& e) { member(e) = read(node); },
          [=](const Node&, const Experiment& e) { return scalar_of(member(e)); }};
}

template <class Member>
Binding whole(Member member, Count least, Count most) {
  return bind(fmt::format("{} to {}", least, most), member,
              [=](const Node& node) { return node.as_integer(least, most); });
}

template <class Member>
Binding real(Member member, double least, double most) {
  return bind(fmt::format("{} to {}", least, most), member,
              [=](const Node& node) { return node.as_number(least, most); });
}

template <class Member>
Binding flag(Member member) {
  return bind("true, false", member, [](const Node& node) { return node.as_bool(); });
}

// `names` are in the order of the member's enum.
template <class Member>
Binding choice(Member member, const Names& names) {
  return {join(names),
          [=](const Node& node, Experiment& e) {
            member(e) =
                static_cast<std::remove_cvref_t<decltype(member(e))>>(node.as_choice(names));
          },
          [=](const Node&, const Experiment& e) {
            return scalar_of(names[static_cast<std::size_t>(member(e))]);
          }};
}

// For a key that has an effect with one kind of DRAM only.
Binding only_with(DramKind kind, Binding binding) {
  binding.describe = [kind, describe = binding.describe](const Node& node, const Experiment& e) {
    return e.machine.dram.kind == kind ? describe(node, e) : Node{};
  };
  return binding;
}

// Paths become absolute, so that a description runs from any folder.
Node absolute_path(const Node& path) {
  return Node::scalar(std::filesystem::absolute(path.as_path()).lexically_normal().string(), true);
}

Node described_name(const Node& name, const Catalogue& catalogue) {
  if (catalogue.find(name.as_text())) return Node::scalar(boost::to_lower_copy(name.text), true);
  return absolute_path(name);
}

Binding as_written(std::string values, decltype(Binding::read) read) {
  return {std::move(values), std::move(read),
          [](const Node& node, const Experiment&) { return node; }};
}

Binding subkeys(std::string values, decltype(Binding::read) read) {
  Binding binding = as_written(std::move(values), std::move(read));
  binding.has_subkeys = true;
  return binding;
}

Binding technology_nm() {
  const Names nodes{"65", "45", "32", "22", "16", "7"};
  return bind(join(nodes), MEMBER(technology_nm), [=](const Node& node) {
    return std::stoi(std::string(nodes[node.as_choice(nodes)]));
  });
}

Binding technology() {
  Binding binding = subkeys("entries, and `file`", [](const Node& node, Experiment& e) {
    e.technology = read_technology(e.technology_nm, node);
  });
  binding.describe = [](Node node, const Experiment&) {
    if (const Node* file = node.find("file")) node.set("file", described_name(*file, technologies));
    return node;
  };
  return binding;
}

Binding dataflow() {
  return {
      join(dataflow_names()) + ", best",
      [](const Node& node, Experiment& e) { e.machine.dataflows = read_array_dataflows(node); },
      [](const Node&, const Experiment& e) {
        return scalar_of(e.machine.has_one_dataflow() ? e.machine.dataflows[0]->name() : "best");
      }};
}

Binding vector_lanes() {
  return {"1 to 65536, auto",
          [](const Node& node, Experiment& e) {
            e.machine.vector_lanes =
                node.text == "auto" ? e.machine.array.cols : node.as_integer(1, 65536);
          },
          [](const Node& node, const Experiment& e) {
            return node.text == "auto" ? node : scalar_of(e.machine.vector_lanes);
          }};
}

Binding format(Format Formats::*operand) {
  return {
      join({precision_names.items.begin(), precision_names.items.end()}) + ", {bits: B, frac: F}",
      [=](const Node& node, Experiment& e) {
        Formats& formats = e.precision.formats;
        if (operand == &Formats::input || operand == &Formats::weight)
          formats.*operand = read_format(node);
        if (operand != &Formats::output) return;
        complete_formats(formats, e.value_of("precision.weight"),
                         &e.value_of("precision.accumulator"), &node);
      },
      [=](const Node& node, const Experiment& e) {
        // Layers with formats of their own derive theirs from `auto` again.
        if (node.text == "auto" && !e.precision.layers.empty()) return node;
        return describe_format(e.precision.formats.*operand);
      },
      true};
}

Binding scratchpad(Operand operand) {
  return {"1 B to 1 TiB, unbounded",
          [=](const Node& node, Experiment& e) {
            if (!boost::iequals(node.as_text(), "unbounded"))
              e.machine.scratchpads.of(operand).bytes = node.as_bytes(1, Count{1} << 40);
          },
          [=](const Node&, const Experiment& e) {
            const std::optional<Count>& bytes = e.machine.scratchpads.of(operand).bytes;
            return Node::scalar(bytes ? bytes_text(*bytes) : "unbounded");
          }};
}

Binding dram_device() {
  return {"ideal, fixed, " + join(dram_devices.names()) + ", a file",
          [](const Node& node, Experiment& e) {
            DramConfig& dram = e.machine.dram;
            e.dram_device = boost::to_lower_copy(node.as_text());
            dram.kind = e.dram_device == "ideal"   ? DramKind::ideal
                        : e.dram_device == "fixed" ? DramKind::fixed
                                                   : DramKind::banked;
            if (dram.kind != DramKind::banked) return;
            read_dram_device(node, e.value_of("dram.overrides"), dram);
            e.dram_device = described_name(node, dram_devices).text;
          },
          [](const Node&, const Experiment& e) { return Node::scalar(e.dram_device, true); }};
}

Binding address_mapping() {
  return {"row, bank, group, column and channel, joined by -; auto",
          [](const Node& node, Experiment& e) {
            if (node.text != "auto") e.machine.dram.address_mapping = read_address_mapping(node);
          },
          [](const Node&, const Experiment& e) {
            return Node::scalar(address_mapping_text(e.machine.dram.address_mapping));
          }};
}

Binding interconnect_bandwidth() {
  return as_written("0.001 to 1e9, auto", [](const Node& node, Experiment& e) {
    const double given = node.text == "auto" ? 0 : node.as_number(0.001, 1e9);
    const bool follows_dram = given == 0 || e.machine.dram.kind == DramKind::ideal;
    e.machine.interconnect_bytes_per_cycle =
        follows_dram ? e.machine.dram_peak_bytes_per_cycle() : given;
  });
}

Binding commands() {
  return {
      "a file, none",
      [](const Node& node, Experiment& e) { e.mapping.has_commands = node.as_text() != "none"; },
      [](const Node& node, const Experiment& e) {
        return e.mapping.has_commands ? absolute_path(node) : node;
      }};
}

Node with_absolute_paths(Node node) {
  if (node.is_scalar() && node.text.ends_with(".npy")) {
    node.text = absolute_path(node).text;
  }
  for (Node& item : node.items) item = with_absolute_paths(std::move(item));
  return node;
}

// sim/workload reads it.
Binding workload() {
  Binding binding = subkeys("a built-in name, a file, or layers", [](const Node&, Experiment&) {});
  binding.describe = [](Node node, const Experiment&) {
    const Node* name = node.find("name");
    if (name == nullptr || node.find("layers") != nullptr) return with_absolute_paths(node);
    node.set("name", described_name(*name, workloads));
    return node.items.size() == 1 ? node.items[0] : node;
  };
  return binding;
}

std::vector<Key> make_keys() {
  constexpr Count most_lanes = 4096;
  const Names codecs{"none", "bitmap", "run_length"};
  return {
      {"clock_mhz", "1000", "The accelerator's clock, in MHz.",
       real(MEMBER(machine.clock_mhz), 0.001, 100000)},
      {"technology_nm", "45", "The process node whose costs apply, in nm.", technology_nm()},
      {"technology", "{}", "Entries that replace the node's, or a whole file of them.",
       technology()},
      {"detail", "event",
       "Advance the array a command at a time, clock every register, or have a SystemC module for "
       "each PE.",
       choice(MEMBER(machine.detail), {detail_names.items.begin(), detail_names.items.end()})},
      {"array.rows", "32", "Rows of PEs. `array.size: RxC` sets rows and columns.",
       whole(MEMBER(machine.array.rows), 1, most_lanes)},
      {"array.cols", "32", "Columns of PEs.", whole(MEMBER(machine.array.cols), 1, most_lanes)},
      {"array.dataflow", "ws",
       "What stays in the PEs. `best` has all three, and picks one for each layer.", dataflow()},
      {"array.overlap_folds", "true",
       "Shadow registers let a fold start before the one before has drained.",
       flag(MEMBER(machine.array.overlap_folds))},
      {"array.drain", "shift", "Under `os`, results shift down the columns or are read onto a bus.",
       choice(MEMBER(machine.array.drain), {"shift", "direct"})},
      {"array.zero_gating", "false", "A MAC with a zero operand costs no energy.",
       flag(MEMBER(machine.array.zero_gating))},
      {"vector.lanes", "auto",
       "Operations a cycle in the vector unit. `auto` is the array's columns.", vector_lanes()},
      {"controller.window", "48",
       "Unfinished commands that the controller holds. It sees no further ahead.",
       whole(MEMBER(machine.command_window), 1, 4096)},
      {"precision.input", "int8", "Format of the network's inputs.", format(&Formats::input)},
      {"precision.weight", "int8", "Format of the weights.", format(&Formats::weight)},
      {"precision.accumulator", "auto",
       "Format of the sums. `auto` is 32 bits of the operands' kind.",
       format(&Formats::accumulator)},
      {"precision.output", "auto", "Format of a layer's outputs. `auto` is the inputs'.",
       format(&Formats::output)},
      {"precision.rounding", "nearest_even", "How fixed point drops bits.",
       choice(MEMBER(precision.rounding), {"nearest_even", "nearest_up", "down", "toward_zero"})},
      {"precision.overflow", "saturate", "What fixed point does with a value that is out of range.",
       choice(MEMBER(precision.wraps), {"saturate", "wrap"})},
      {"precision.table_size", "1024",
       "Entries in each activation's look-up table, in fixed point.",
       whole(MEMBER(precision.table_size), 2, 1 << 24)},
      {"precision.layers", "{}", "Formats for single layers, by name.",
       subkeys("NAME: {input, weight, accumulator, output}", read_layer_formats)},
      {"scratchpad.input", "256 KiB", "Whole size of the input scratchpad, both buffers.",
       scratchpad(Operand::input)},
      {"scratchpad.weight", "256 KiB", "Whole size of the weight scratchpad.",
       scratchpad(Operand::weight)},
      {"scratchpad.output", "256 KiB",
       "Whole size of the output scratchpad, which holds accumulators.",
       scratchpad(Operand::output)},
      {"dram.device", "ddr4_3200", "The DRAM's model, or its device.", dram_device()},
      {"dram.channels", "1", "Channels of the device.",
       whole(MEMBER(machine.dram.channels), 1, 256)},
      {"dram.bytes_per_cycle", "16",
       "For `fixed`: bandwidth of a channel, in bytes an accelerator cycle.",
       only_with(DramKind::fixed, real(MEMBER(machine.dram.bytes_per_cycle), 0.001, 1e9))},
      {"dram.latency_cycles", "100", "For `fixed`: latency of a transfer, in accelerator cycles.",
       only_with(DramKind::fixed, whole(MEMBER(machine.dram.latency_cycles), 0, 1'000'000))},
      {"dram.address_mapping", "auto",
       "For a device: the address fields, from the high bits to the low. `auto` is its file's.",
       only_with(DramKind::banked, address_mapping())},
      {"dram.overrides", "{}", "For a device: entries that replace its file's.",
       only_with(DramKind::banked, subkeys("entries", [](const Node&, Experiment&) {}))},
      {"cores", "1", "Arrays, each with scratchpads and a vector unit of its own.",
       whole(MEMBER(machine.cores), 1, 256)},
      {"interconnect.bytes_per_cycle", "auto",
       "With several cores: their way to the DRAM, all together. `auto` is the DRAM's peak.",
       interconnect_bandwidth()},
      {"lowering", "implicit",
       "im2col by the address generator, or as a matrix written to DRAM first; or Winograd where "
       "it applies.",
       choice(MEMBER(lowering), {"implicit", "explicit", "winograd"})},
      {"sparsity.pattern", "dense",
       "N of each M weights along the channels are kept. `sparsity: 2:4` sets it too.",
       as_written("dense, N:M", read_pattern)},
      {"sparsity.block", "none",
       "All-zero weight blocks of channels x filters are skipped. `auto` is the array's size.",
       as_written("none, auto, KxN", read_block)},
      {"sparsity.compression.weight", "none",
       "How weights lie in DRAM. `sparsity.compression: NAME` sets both.",
       choice(MEMBER(sparsity.weight_codec), codecs)},
      {"sparsity.compression.activation", "none", "How activations do.",
       choice(MEMBER(sparsity.activation_codec), codecs)},
      {"sparsity.density.weight", "1",
       "The share of the weights that is not zero, where a layer states none.",
       real(MEMBER(sparsity.weight_density), 0, 1)},
      {"sparsity.density.blocks", "1", "Likewise of the weight blocks.",
       real(MEMBER(sparsity.block_density), 0, 1)},
      {"sparsity.density.activation", "1", "Likewise of a ReLU's outputs.",
       real(MEMBER(sparsity.activation_density), 0, 1)},
      {"sparsity.prune", "false", "Prune weights by magnitude to the pattern and those densities.",
       flag(MEMBER(sparsity.prune))},
      {"sparsity.dense_layers", "[]", "Layers whose weights stay as they are.",
       as_written("a list of names", read_dense_layers)},
      {"mode", "inference", "`training` adds the backward pass and the weight update.",
       choice(MEMBER(mode), {"inference", "training"})},
      {"training.loss", "mse",
       "The mean squared error, or the cross-entropy of the outputs' softmax.",
       choice(MEMBER(training.loss), {"mse", "cross_entropy"})},
      {"training.learning_rate", "0.1", "Of gradient descent, with --inputs.",
       real(MEMBER(training.learning_rate), 0, 1e6)},
      {"training.epochs", "1", "Passes over the samples, with --inputs.",
       whole(MEMBER(training.epochs), 1, 1'000'000)},
      {"training.seed", "1", "Of the first weights, where a layer has none.",
       whole(MEMBER(training.seed), 0, Count{1} << 32)},
      {"chips", "1", "Chips that train together, each on a batch of its own.",
       whole(MEMBER(chips), 1, 4096)},
      {"link.bytes_per_cycle", "32", "Bandwidth from each chip to the next.",
       real(MEMBER(machine.link.bytes_per_cycle), 0.001, 1e9)},
      {"link.latency_cycles", "1000", "Latency of each message on a link.",
       whole(MEMBER(machine.link.latency_cycles), 0, 1'000'000'000)},
      {"link.pj_per_bit", "10", "Energy of a link, in pJ. The default is an assumption.",
       real(MEMBER(link_pj_per_bit), 0, 1e6)},
      {"mapping.split", "auto", "With several cores: along what a GEMM is shared out.",
       choice(MEMBER(mapping.split), {"auto", "m", "n", "k", "batch"})},
      {"mapping.objective", "latency",
       "What the mapper minimises for each layer. `edp` is energy times latency.",
       choice(MEMBER(mapping.objective), {"latency", "energy", "edp"})},
      {"mapping.double_buffering", "true", "A tile that fits half of a scratchpad has two slots.",
       flag(MEMBER(mapping.double_buffering))},
      {"mapping.keep_on_chip", "true",
       "An output that fits may stay in the input scratchpad for the next layer.",
       flag(MEMBER(mapping.keep_on_chip))},
      {"mapping.overlap_layers", "true",
       "The next layer's weights may load during this one's tail.",
       flag(MEMBER(mapping.overlap_layers))},
      {"mapping.pack_groups", "true", "Small groups may share the array, along its diagonal.",
       flag(MEMBER(mapping.pack_groups))},
      {"mapping.layers", "{}", "Pinned mappings, by layer name.",
       subkeys("NAME: {tile, order, dataflow}", read_pins)},
      {"mapping.commands", "none",
       "Commands that you wrote for a workload of one layer, in place of the mapper's.",
       commands()},
      {"batch", "1", "Samples that run together.", whole(MEMBER(batch), 1, 1 << 20)},
      {"skip_unsupported", "false",
       "Run an ONNX model without its unknown operators, and mark the totals partial.",
       flag(MEMBER(skip_unsupported))},
      {"workload", "{name: resnet50}", "The network.", workload()},
  };
}

#undef MEMBER

}  // namespace

const std::vector<Key>& keys() {
  static const std::vector<Key> all = make_keys();
  return all;
}

std::optional<std::size_t> find_key(std::string_view path) {
  const auto key = std::ranges::find(keys(), path, &Key::path);
  if (key == keys().end()) return std::nullopt;
  return key - keys().begin();
}

const std::vector<std::shared_ptr<const Node>>& default_values() {
  static const auto all = [] {
    std::vector<std::shared_ptr<const Node>> values;
    for (const Key& key : keys()) {
      const std::string text(key.default_value);
      Node value = text == "{}"   ? Node::of_kind(Node::Kind::map)
                   : text == "[]" ? Node::of_kind(Node::Kind::list)
                                  : Node::scalar(text);
      if (key.path == "workload") value = parse_value(text, "workload", {"default", {}});
      value.path = key.path;
      values.push_back(std::make_shared<const Node>(std::move(value)));
    }
    return values;
  }();
  return all;
}

bool Experiment::is_changed(std::string_view key) const {
  const std::size_t index = find_key(key).value();
  const Node& value = *values[index];
  const Node& usual = *default_values()[index];
  if (&value == &usual || to_one_line(value) == to_one_line(usual)) return false;
  const Binding& binding = keys()[index].binding;
  return to_one_line(binding.describe(value, *this)) != to_one_line(usual);
}

const Node& Experiment::value_of(std::string_view key) const {
  return *values.at(find_key(key).value());
}

Node Experiment::describe() const {
  Node root;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Key& key = keys()[i];
    Node value = key.binding.describe(*values[i], *this);
    if (value.kind == Node::Kind::null) continue;
    Node& place = root.reach(key.path);
    value.key = place.key;
    place = std::move(value);
  }
  return root;
}

}  // namespace systolab
