#include "sim/workload/yaml/reader.h"

#include "sim/input/expression.h"
#include "sim/workload/layers/elementwise.h"
#include "sim/workload/yaml/layer_types.h"

namespace systolab {
namespace {

constexpr int most_depth = 16;
constexpr Count most_entries = 200'000;

// A list of layers: the workload's, or a block's.
struct Scope {
  std::string prefix;
  Parameters parameters;
  const Scope* outer = nullptr;
  int depth = 0;
  std::map<std::string, View, std::less<>> outputs;
  std::optional<View> latest;
};

// Each default may use the parameters before it. A block needs an argument for one that is null.
void declare(const Node* declared, const Node* arguments, Parameters& parameters) {
  if (declared == nullptr) return;
  for (const Node& parameter : declared->entries()) {
    const Node* argument = arguments ? arguments->find(parameter.key) : nullptr;
    Node value = argument ? *argument : substitute(parameter, parameters);
    if (value.kind == Node::Kind::null && arguments) arguments->at(parameter.key).as_text();
    parameters[parameter.key] = std::move(value);
  }
}

class Reader {
 public:
  explicit Reader(const Node& document) : document_(document), blocks_(document.find("blocks")) {}

  Network read() {
    document_.allow_only(
        {"name", "params", "blocks", "layers", "language_model", "separate_layers"});
    Network& network = builder_.network;
    network.takes_any_format = true;
    if (const Node* name = document_.find("name")) network.name = name->as_text();
    if (const Node* separate = document_.find("separate_layers"); separate && separate->as_bool()) {
      network.separate_layers = true;
      network.lacks_values = "its layers are separate, and do not feed one another";
    }
    Scope scope;
    declare(document_.find("params"), nullptr, scope.parameters);
    globals_ = scope.parameters;
    if (const Node* model = document_.find("language_model")) {
      const Node tokens = substitute(*model, globals_);
      tokens.allow_only({"phase", "tokens"});
      const bool prefill = tokens.at("phase").as_choice({"prefill", "decode"}) == 0;
      network.tokens = {tokens.at("tokens").as_integer(1, LayerEntry::largest), prefill};
    }
    read_layers(document_.at("layers"), scope);

    // Whatever no layer reads is an output. The last layer's comes first.
    std::vector<bool> is_read(network.tensors.size());
    for (const Op& op : network.ops) {
      for (const TensorId input : op.inputs()) is_read[input] = true;
    }
    if (!scope.latest || network.ops.empty())
      document_.at("layers").fail("there is nothing to run; add a layer that computes");
    network.outputs.insert(network.outputs.begin(), {"output", *scope.latest, {}});
    is_read[scope.latest->tensor] = true;
    for (const Port& port : results_) {
      if (!is_read[port.view.tensor]) network.outputs.push_back(port);
    }
    return builder_.finish();
  }

 private:
  void read_layers(const Node& layers, Scope& scope) {
    for (const Node& written : layers.as_list()) {
      const Node node = substitute(written, scope.parameters);
      const Node* given_name = node.find("name");
      const std::string type = node.at("type").as_text();
      const std::string name = given_name
                                   ? given_name->as_text()
                                   : fmt::format("{}{}", type, &written - layers.items.data() + 1);
      if (scope.outputs.contains(name))
        (given_name ? *given_name : node).fail("another name here is `{}` too; rename one", name);

      const Node* repeat = node.find("repeat");
      const Count times = repeat ? repeat->as_integer(0, most_entries) : 1;
      std::vector<View> inputs = inputs_of(node, scope);
      for (Count time = 0; time < times; ++time) {
        if (++entries_ > most_entries)
          node.fail("the workload is past the limit of {} layers", most_entries);
        const std::string full =
            scope.prefix + (times > 1 ? fmt::format("{}.{}", name, time) : name);
        const Node* block = blocks_ ? blocks_->find(type) : nullptr;
        const View result =
            block ? read_block(*block, node, full, inputs, scope) : read_layer(node, full, inputs);
        inputs.resize(std::max<std::size_t>(1, inputs.size()));
        inputs[0] = result;
      }
      if (!inputs.empty()) scope.latest = scope.outputs[name] = inputs[0];
    }
  }

  static std::vector<View> inputs_of(const Node& node, const Scope& scope) {
    const Node* from = node.find("from");
    if (from == nullptr) return scope.latest ? std::vector{*scope.latest} : std::vector<View>{};
    std::vector<View> inputs;
    for (const Node& name : from->is_list() ? from->items : std::vector{*from}) {
      const Scope* holder = &scope;
      while (holder != nullptr && !holder->outputs.contains(name.as_text())) holder = holder->outer;
      if (holder == nullptr) {
        Names known;
        for (const auto& output : scope.outputs) known.emplace_back(output.first);
        name.fail("no earlier layer is named `{}`; {}", name.text, suggest(name.text, known));
      }
      inputs.push_back(holder->outputs.find(name.text)->second);
    }
    return inputs;
  }

  View read_block(const Node& block, const Node& node, const std::string& name,
                  const std::vector<View>& inputs, const Scope& outer) {
    if (outer.depth == most_depth)
      node.fail("blocks nest more than {} deep; does one use itself?", most_depth);
    block.allow_only({"params", "layers"});
    Names keys{"name", "type", "from", "repeat"};
    const Node* declared = block.find("params");
    if (declared != nullptr) {
      for (const Node& parameter : declared->entries()) keys.emplace_back(parameter.key);
    }
    node.allow_only(keys);
    if (inputs.size() > 1)
      node.at("from").fail(
          "a block takes one input; its layers can name others in their own `from`");
    Scope scope{name + ".", globals_, &outer, outer.depth + 1};
    declare(declared, &node, scope.parameters);
    if (!inputs.empty()) scope.latest = scope.outputs["input"] = inputs[0];
    read_layers(block.at("layers"), scope);
    if (!scope.latest) block.fail("this block gives no output; add a layer");
    return *scope.latest;
  }

  View read_layer(const Node& node, const std::string& name, const std::vector<View>& inputs) {
    Names types;
    for (const LayerType& type : layer_types()) types.push_back(type.name);
    if (blocks_ != nullptr) {
      for (const Node& block : blocks_->entries()) types.emplace_back(block.key);
    }
    const std::size_t index = node.at("type").as_choice(types);
    if (index >= layer_types().size())
      node.at("type").fail("did you mean the block `{}`?", types[index]);
    const LayerType& type = layer_types()[index];
    Names keys{"name", "type", "from", "input", "activation", "repeat"};
    keys.insert(keys.end(), type.keys.begin(), type.keys.end());
    node.allow_only(keys);

    try {
      builder_.begin_layer(name, std::string(type.name), node.where());
      LayerEntry entry{builder_, node, inputs};
      View result = type.read(entry);
      if (const Node* activation = node.find("activation")) {
        result = activate(builder_, activation_names()[activation->as_choice(activation_names())],
                          result);
      }
      if (builder_.tensor(result).role == Tensor::Role::activation)
        results_.push_back({name, result, {}});
      return result;
    } catch (const InputError& error) {
      if (error.is_located()) throw;
      node.fail("{}", error.what());
    }
  }

  const Node& document_;
  const Node* blocks_;
  Builder builder_;
  Parameters globals_;
  std::vector<Port> results_;
  Count entries_ = 0;
};

}  // namespace

Network read_yaml_workload(const Node& document) { return Reader(document).read(); }

}  // namespace systolab
