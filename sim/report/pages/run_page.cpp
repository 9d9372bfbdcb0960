#include "sim/report/pages/run_page.h"

#include <nlohmann/json.hpp>

#include "sim/report/advice.h"
#include "sim/report/header.h"
#include "sim/report/pages/page.h"
#include "sim/report/rollup.h"

namespace systolab {
namespace {

// A grouping that would leave every layer alone is left out.
Json groups_json(const Result& result) {
  Json json = Json::object();
  for (const Grouping grouping : {Grouping::role, Grouping::block, Grouping::type}) {
    const std::vector<LayerGroup> groups = roll_up(result.layers(), grouping);
    if (groups.size() == result.layers().size()) continue;
    for (const auto& [name, layers] : groups) {
      json[std::string(grouping_names[grouping])]
          .emplace_back(to_json(result, result.sum_of(layers)))
          .update({{"name", name}, {"layers", layers}});
    }
  }
  return json;
}

Json slowest_json(const Result& result) {
  Json json = Json::array();
  for (const auto& [index, alike, share, advice] : slowest_layers(result))
    json.push_back({{"layer", index},
                    {"alike", alike},
                    {"share", share},
                    {"reason", reason_for(result.figures[index].bound)},
                    {"advice", advice}});
  return json;
}

}  // namespace

std::string run_page(const Result& result, Json json, const Timeline& timeline) {
  Json data{{"name", result.plan.network.name},
            {"header", header_text(result)},
            {"metrics", metric_definitions()},
            {"grouping", grouping_names[grouping_within(result.layers(), most_chart_rows)]}};
  data["result"] = std::move(json);
  data["groups"] = groups_json(result);
  data["slowest"] = slowest_json(result);
  data["timeline"] = timeline.to_json(result.layers().size());
  return html_page("run", data, {"charts", "bars", "machine", "roofline", "timeline", "run"});
}

}  // namespace systolab
