#include "sim/cli/experiment_options.h"

#include <boost/algorithm/string.hpp>
#include <nlohmann/json.hpp>

#include "sim/experiment/dataflow_settings.h"
#include "sim/input/builtin.h"
#include "sim/input/files.h"
#include "sim/input/lines.h"
#include "sim/input/yaml.h"
#include "sim/report/json.h"
#include "sim/run/model_version.h"

namespace systolab {
namespace {

Node gemm_workload(const std::string& sizes) {
  Node layer = typed("", "--gemm");
  layer.set("name", Node::scalar("gemm"));
  layer.set("type", Node::scalar("gemm"));
  Words parts;
  boost::split(parts, sizes, boost::is_any_of(","));
  for (const std::string& part : parts) {
    const std::size_t equals = part.find('=');
    const std::string key = boost::to_lower_copy(boost::trim_copy(part.substr(0, equals)));
    if (equals == std::string::npos || layer.find(key) != nullptr)
      layer.fail("`{}` is not a GEMM; give each size once, as in `m=64,k=128,n=32`", sizes);
    layer.set(key, parse_value(part.substr(equals + 1), key, {"--gemm", {}}));
  }
  for (const Dim dim : all_dims) layer.at(dim_names[dim]);
  Node layers = Node::of_kind(Node::Kind::list);
  layers.items.push_back(std::move(layer));
  return layers;
}

// A result has its experiment in it, and may be far larger than a YAML file may.
Node read_experiment(const std::string& name) {
  if (examples.find(name)) return examples.load(Node::scalar(name));
  if (name == "-") return parse_yaml(read_text("/dev/stdin"), {"experiment", {}});
  const std::filesystem::path file = name;
  if (file.extension() == ".json") {
    const Json result = parse_result(read_file(file, most_result_bytes), name, false);
    if (result.contains("schema") && result.contains("experiment")) {
      if (const int version = model_version_of(result); version != model_version)
        note(
            fmt::format("{} is from version {} of the model, and this is version {}, so its "
                        "figures may not come out again. The changelog says which moved.",
                        name, version, model_version));
      return parse_value(json_text(result["experiment"]), "experiment", {name, file.parent_path()});
    }
  }
  Node document = load_yaml(file);
  const Node* inner = document.find("experiment");
  return inner != nullptr && document.find("schema") != nullptr ? *inner : document;
}

}  // namespace

Node typed(const std::string& text, const std::string& option) {
  Node node = Node::scalar(text, true);
  node.source = std::make_shared<const Source>(Source{option, {}});
  return node;
}

void add_set_option(po::options_description& options) {
  options.add_options()("set", several("KEY=VALUE"),
                        "set any key; `systolab list keys` shows them");
}

void add_experiment_options(po::options_description& options) {
  auto add = options.add_options();
  add("workload", one("NAME|FILE"), "a built-in network, or a .yaml, .onnx or .csv file");
  add("gemm", one("m=M,k=K,n=N"), "one GEMM as the workload");
  add("preset", one("NAME"), "the machine to start from");
  add("array", one("RxC"), "the array's rows and columns");
  add("dataflow", one("NAME"), (join(dataflow_names()) + " or best").c_str());
  add("commands", one("FILE"), "run these commands, in place of the mapper's");
  add("skip-unsupported", "run an ONNX model without its unknown operators");
  add_set_option(options);
}

void add_value_options(po::options_description& options) {
  auto add = options.add_options();
  add("inputs", several("[NAME=]X.npy"),
      "compute these samples on the machine; once for each of the network's inputs");
  add("labels", one("L.npy"), "report accuracy, or RMSE, against these");
}

void add_grouping_option(po::options_description& options) {
  options.add_options()(
      "by", one("GROUP"),
      "a row for each layer, role, block or type; past 100 layers they are rolled up");
}

std::optional<Grouping> read_grouping(const Arguments& arguments) {
  const std::optional<std::string> name = arguments.text("by");
  return name ? std::optional(typed(*name, "--by").as_enum(grouping_names)) : std::nullopt;
}

Settings read_settings(const Arguments& arguments, const Words& file, Settings settings) {
  const std::optional<std::string> preset = arguments.text("preset");
  if (preset) settings.apply_base(typed(*preset, "--preset"));
  if (!file.empty()) {
    const std::string& name = file[0];
    if (boost::iends_with(name, ".onnx") || boost::iends_with(name, ".csv") ||
        (workloads.find(name) && !std::filesystem::exists(name))) {
      throw InputError("{0}: this is a workload, not an experiment; write --workload {0}", name);
    }
    Node document = read_experiment(name);
    if (preset) std::erase_if(document.items, [](const Node& item) { return item.key == "base"; });
    settings.apply(document);
  }
  if (arguments.has("workload") && arguments.has("gemm"))
    throw InputError("--workload and --gemm both give the workload; keep one");
  if (const auto workload = arguments.text("workload"))
    settings.set("workload", typed(*workload, "--workload"));
  if (const auto gemm = arguments.text("gemm")) settings.set("workload", gemm_workload(*gemm));
  if (const auto array = arguments.text("array"))
    settings.set("array.size", typed(*array, "--array"));
  if (const auto dataflow = arguments.text("dataflow"))
    settings.set("array.dataflow", typed(*dataflow, "--dataflow"));
  if (const auto commands = arguments.text("commands"))
    settings.set("mapping.commands", typed(*commands, "--commands"));
  if (arguments.has("skip-unsupported")) settings.set("skip_unsupported=true");
  for (const std::string& assignment : arguments.all("set")) settings.set(assignment);
  return settings;
}

Settings read_one_point(const Arguments& arguments) {
  Settings settings = read_settings(arguments, arguments.positional);
  if (const Node* sweep = settings.sweep())
    sweep->fail(
        "this experiment has many points; run it with `systolab sweep`, or add --set sweep=null to "
        "run one");
  return settings;
}

Settings classroom_settings(const Arguments& arguments, const GemmShape& gemm) {
  Settings settings;
  if (!arguments.has("preset")) settings.apply_base(Node::scalar("textbook"));
  settings.apply(
      parse_yaml(fmt::format("{{array: 4x4, workload: [{{type: gemm, m: {}, k: {}, n: {}}}]}}",
                             gemm[Dim::m], gemm[Dim::k], gemm[Dim::n]),
                 {"default", {}}));
  return settings;
}

RunOptions read_values(const Arguments& arguments) {
  RunOptions options;
  for (const std::string& given : arguments.all("inputs")) {
    const std::size_t equals = std::filesystem::exists(given) ? std::string::npos : given.find('=');
    const std::string file = given.substr(equals + 1);
    options.inputs.push_back(
        {equals == std::string::npos ? "" : given.substr(0, equals), file, read_npy(file)});
  }
  for (const char* option : {"labels", "save-outputs"}) {
    if (arguments.has(option) && options.inputs.empty())
      throw InputError("--{} needs values to compute; add --inputs X.npy", option);
  }
  if (const auto file = arguments.text("labels")) options.labels = {"", *file, read_npy(*file)};
  return options;
}

void name_assumed_weights(const Network& network) {
  const std::vector<std::string>& names = network.assumed_weights;
  if (names.empty()) return;
  note(fmt::format(
      "these inputs of `{}` were taken for weights that the file lacks: {}\n"
      "If some are data, add --set workload.data=[NAME,...]; workload.weights names weights.",
      network.name, join({names.begin(), names.end()})));
}

Network read_network(const Experiment& experiment, const RunOptions& options) {
  Network network = network_for(experiment, options);
  name_assumed_weights(network);
  return network;
}

}  // namespace systolab
