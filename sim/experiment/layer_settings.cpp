#include "sim/experiment/layer_settings.h"

#include "sim/experiment/dataflow_settings.h"

namespace systolab {
namespace {

constexpr Count largest_tile = Count{1} << 40;

bool is_given(const Node* node) { return node != nullptr && node->text != "auto"; }

LoopOrder read_order(const Node& node) {
  std::string letters;
  if (node.is_list()) {
    for (const Node& item : node.items) letters += item.as_text();
  } else {
    letters = node.as_text();
  }
  constexpr std::string_view dims = "mkn";
  if (!std::ranges::is_permutation(letters, dims)) {
    node.fail("name each of m, k and n once, outermost first, as in `mnk`");
  }
  LoopOrder order{};
  std::ranges::transform(letters, order.begin(),
                         [&](char letter) { return static_cast<Dim>(dims.find(letter)); });
  return order;
}

Pin read_pin(const Node& node, const Experiment& experiment) {
  node.allow_only({"tile", "order", "dataflow"});
  Pin pin;
  pin.origin = node;
  if (const Node* order = node.find("order")) pin.order = read_order(*order);
  if (const Node* dataflow = node.find("dataflow")) {
    pin.dataflow = read_dataflow(*dataflow);
    require_dataflow(experiment.machine, pin.dataflow, *dataflow);
  }
  const Node* tile = node.find("tile");
  if (tile == nullptr) return pin;
  tile->allow_only({"m", "k", "n", "groups"});
  if (const Node* groups = tile->find("groups")) pin.groups = groups->as_integer(1, largest_tile);
  for (const Dim dim : all_dims) {
    const Node* size = tile->find(dim_names[dim]);
    if (size == nullptr) continue;
    for (const Node& side : size->is_list() ? size->items : std::vector{*size}) {
      pin.tile[dim].push_back(side.as_integer(1, largest_tile));
    }
    if (pin.tile[dim].size() > (dim == Dim::n ? 1 : 4))
      size->fail("too many sides; give a number, or at most four sides for m and k");
  }
  return pin;
}

}  // namespace

Format Format::widened(int more) const {
  if (is_float(storage) || more == 0) return *this;
  const int wider = std::min(32, bits + more);
  return {storage_for(wider), wider, frac};
}

std::string Format::name() const {
  return frac ? fmt::format("fixed<{},{}>", bits, *frac) : std::string(precision_names[storage]);
}

Format read_format(const Node& node) {
  if (!node.is_map()) return Format::of(node.as_enum(precision_names));
  node.allow_only({"bits", "frac"});
  const auto bits = static_cast<int>(node.at("bits").as_integer(2, 32));
  return {storage_for(bits), bits, static_cast<int>(node.at("frac").as_integer(0, 31))};
}

NumberKind kind_of(const Node& format) {
  if (format.is_map()) return NumberKind::fixed;
  return is_float(format.as_enum(precision_names)) ? NumberKind::floating : NumberKind::integer;
}

Node describe_format(const Format& format) {
  if (!format.frac) return Node::scalar(format.name());
  Node node;
  node.set("bits", Node::scalar(std::to_string(format.bits)));
  node.set("frac", Node::scalar(std::to_string(*format.frac)));
  return node;
}

void complete_formats(Formats& formats, const Node& weight, const Node* accumulator,
                      const Node* output) {
  const Format& input = formats.input;
  if (input.frac.has_value() != formats.weight.frac.has_value()) {
    weight.fail("inputs are {} and weights {}; give both as {{bits, frac}}, or neither",
                input.name(), formats.weight.name());
  }
  const bool floats = is_float(input.storage) || is_float(formats.weight.storage);
  formats.accumulator = Format::of(floats ? Precision::fp32 : Precision::int32);
  if (input.frac && formats.weight.frac) {
    constexpr int guard_bits = 4;  // sums may grow to 16 times the inputs' range
    const int room = 32 - (input.bits - *input.frac) - guard_bits;
    formats.accumulator.frac =
        std::clamp(std::min(*input.frac + *formats.weight.frac, room), 0, 31);
  }
  formats.output = input;

  const auto read_like = [&](const Node& node, bool must_be_float) {
    const Format format = read_format(node);
    if (format.frac.has_value() != input.frac.has_value() ||
        (must_be_float && !is_float(format.storage))) {
      node.fail(
          "{} does not go with {} inputs and {} weights; use `auto`, or a format of their kind",
          format.name(), input.name(), formats.weight.name());
    }
    return format;
  };
  if (is_given(accumulator)) formats.accumulator = read_like(*accumulator, floats);
  if (is_given(output)) formats.output = read_like(*output, false);
}

void read_layer_formats(const Node& layers, Experiment& experiment) {
  for (const Node& layer : layers.entries()) {
    layer.allow_only({"input", "weight", "accumulator", "output"});
    const auto value = [&](const std::string& operand) {
      const Node* own = layer.find(operand);
      return own ? own : &experiment.value_of("precision." + operand);
    };
    Formats formats{read_format(*value("input")), read_format(*value("weight"))};
    complete_formats(formats, layer, value("accumulator"), value("output"));
    if (formats.input.frac.has_value() != experiment.precision.formats.input.frac.has_value()) {
      layer.fail(
          "fixed point is for the whole network or none of it; set precision.input and "
          "precision.weight too");
    }
    // The layers after it take the network's format.
    if (!formats.input.frac && !is_given(value("output")))
      formats.output = experiment.precision.formats.output;
    experiment.precision.layers[layer.key] = {formats, layer};
  }
}

void read_pins(const Node& layers, Experiment& experiment) {
  for (const Node& layer : layers.entries())
    experiment.mapping.layers[layer.key] = read_pin(layer, experiment);
}

}  // namespace systolab
