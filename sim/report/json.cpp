#include "sim/report/json.h"

#include <nlohmann/json.hpp>

#include "sim/report/inspect.h"
#include "sim/report/mapping_facts.h"
#include "sim/report/metrics.h"
#include "sim/run/model_version.h"
#include "sim/run/notes.h"

namespace systolab {
namespace {

constexpr int schema = 1;

void add_metrics(Json& json, const std::vector<Metric>& metrics, const Result& result,
                 const Figures& figures) {
  for (const Metric& metric : metrics) {
    const Value value = metric.value(result, figures);
    if (std::holds_alternative<std::monostate>(value)) continue;
    Json* place = &json;
    for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
      end = metric.name.find('.', start);
      place = &(*place)[metric.name.substr(start, end - start)];
    }
    std::visit(
        [&]<class T>(const T& held) {
          if constexpr (!std::is_same_v<T, std::monostate>) *place = held;
        },
        value);
  }
}

Json layer_json(const Layer& layer) {
  return {{"name", layer.name},       {"type", layer.type},       {"groups", layer.groups},
          {"m", layer.shape[Dim::m]}, {"k", layer.shape[Dim::k]}, {"n", layer.shape[Dim::n]}};
}

Json mapping_json(const MappingFacts& facts) {
  Json json{{"dataflow", facts.dataflow}, {"order", facts.order}};
  for (const Dim dim : all_dims) {
    const std::string name(dim_names[dim]);
    json["tile"][name] = facts.tile[dim];
    json["tile_sides"][name] = facts.sides[dim];
    json["tiles"][name] = facts.tiles[dim];
  }
  json["tile"]["groups"] = facts.tile_groups;
  json["tiles"]["groups"] = facts.group_tiles;
  json["packed_groups"] = facts.pack;
  for (const Operand operand : all_operands)
    json["slots"][std::string(operand_names[operand])] = facts.slots[operand];
  if (facts.cores) {
    json["cores"] = *facts.cores;
    for (const Dim dim : all_dims) json["split"][std::string(dim_names[dim])] = facts.split[dim];
    json["split"]["groups"] =
        *facts.cores / facts.split[Dim::m] / facts.split[Dim::k] / facts.split[Dim::n];
  }
  json["input_on_chip"] = facts.input_on_chip;
  json["output_on_chip"] = facts.output_on_chip;
  return json;
}

}  // namespace

Json to_json(const Node& node) {
  if (node.is_scalar()) {
    const Json parsed =
        node.quoted || node.key == "name" ? Json() : Json::parse(node.text, nullptr, false);
    return parsed.is_number() || parsed.is_boolean() ? parsed : Json(node.text);
  }
  Json json = node.is_map() ? Json::object() : node.is_list() ? Json::array() : Json();
  for (const Node& item : node.items)
    (node.is_map() ? json[item.key] : json.emplace_back()) = to_json(item);
  return json;
}

Json to_json(const Result& result, const Figures& figures) {
  Json json;
  add_metrics(json, run_metrics(), result, figures);
  return json;
}

Json to_json(const Result& result) {
  Json json{{"schema", schema},
            {"model_version", model_version},
            {"notes", notes_on(result)},
            {"experiment", to_json(result.experiment.describe())}};
  add_metrics(json["machine"], machine_metrics(), result, result.total);
  add_metrics(json["total"], run_metrics(), result, result.total);
  if (const auto& skipped = result.plan.network.skipped; !skipped.empty()) {
    json["total"]["partial"] = true;
    json["skipped"] = skipped;
  }
  if (const auto& inference = result.inference) {
    json["values"] = {{"samples", inference->samples}};
    if (!inference->note.empty()) json["values"]["note"] = inference->note;
    if (!inference->other_format.empty()) json["values"]["other_format"] = inference->other_format;
    if (!inference->losses.empty()) json["values"]["losses"] = inference->losses;
  }
  const auto steps = result.main_steps();
  Json& layers = json["layers"];
  for (std::size_t index = 0; index < result.figures.size(); ++index) {
    Json& layer = layers.emplace_back(layer_json(result.layers()[index]));
    add_metrics(layer, run_metrics(), result, result.figures[index]);
    if (const MatrixStep* step = steps[index]) layer["mapping"] = mapping_json(MappingFacts(*step));
  }
  return json;
}

Json parse_result(const std::string& text, const std::string& name, bool with_layers) {
  constexpr int most_depth = 64;
  Json json = Json::parse(
      text,
      [&](int depth, Json::parse_event_t event, const Json& value) {
        if (depth > most_depth)
          throw InputError("{}: this nests more than {} deep, as no result does", name, most_depth);
        return with_layers || depth != 1 || event != Json::parse_event_t::key || value != "layers";
      },
      false);
  if (json.is_object() && json.value("schema", Json(schema)) != schema)
    throw InputError("{}: this result is from a later version of systolab; use that", name);
  return json;
}

int model_version_of(const Json& result) {
  const auto version = result.find("model_version");
  return version != result.end() && version->is_number_integer() ? version->get<int>()
                                                                 : first_model_version;
}

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string result_json(const Result& result) { return json_text(to_json(result)); }

std::string replay_json(const Replay& replay, const Experiment& experiment) {
  return json_text({{"schema", schema},
                    {"model_version", model_version},
                    {"dram", to_json(experiment.describe().at("dram"))},
                    {"requests", replay.requests},
                    {"clocks", replay.clocks},
                    {"row_hits", replay.counters.row_hits},
                    {"activates", replay.counters.activates},
                    {"refreshes", replay.refreshes},
                    {"energy_pj", replay.energy_pj}});
}

std::string network_json(const Network& network, Count batch) {
  const NetworkFacts facts(network, batch);
  Json json{{"schema", schema},
            {"name", network.name},
            {"total",
             {{"macs", facts.macs},
              {"weights", facts.weights},
              {"biases", facts.biases},
              {"parameters", facts.weights + facts.biases}}}};
  if (!network.skipped.empty()) json["total"]["partial"] = true;
  if (!network.assumed_weights.empty()) json["assumed_weights"] = network.assumed_weights;
  for (std::size_t index = 0; index < facts.layers.size(); ++index) {
    const Layer& layer = facts.layers[index];
    Json& row = json["layers"].emplace_back(layer_json(layer));
    row.update({{"output", layer.output},
                {"macs", layer.macs()},
                {"weights", layer.weights},
                {"biases", layer.biases},
                {"parameters", layer.weights + layer.biases}});
    if (facts.expansions[index] > 0) row["im2col_expansion"] = facts.expansions[index];
  }
  return json_text(json);
}

}  // namespace systolab
