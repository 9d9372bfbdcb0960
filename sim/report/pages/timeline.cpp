#include "sim/report/pages/timeline.h"

#include <nlohmann/json.hpp>

namespace systolab {
namespace {

constexpr std::size_t most_bars = 1'500'000;  // a bar takes some 7 bytes of the page

// Spans come in the order of their ends, so a new one can only reach back over the last few.
void add_to_union(std::vector<std::pair<Count, Count>>& spans, Count start, Count end) {
  for (; !spans.empty() && spans.back().second >= start; spans.pop_back())
    start = std::min(start, spans.back().first);
  spans.emplace_back(start, end);
}

}  // namespace

void Timeline::add(const CommandSpan& span) {
  if (std::ssize(layers_) <= span.layer) layers_.resize(span.layer + 1);
  LayerLanes& layer = layers_[span.layer];
  add_to_union(layer.active, span.start, span.end);
  if (span.core > 0) return;

  const Queue queue = span.queue == Queue::link ? Queue::store : span.queue;  // they share a lane
  Lane& lane = layer.lanes[queue == Queue::load ? static_cast<std::size_t>(span.operand)
                                                : 2 + static_cast<std::size_t>(queue)];
  if (lane.commands++ % lane.commands_per_bar != 0) {
    lane.bars.back().end = span.end;
    lane.bars.back().busy += span.end - span.start;
    return;
  }
  lane.bars.push_back({span.start, span.end, span.end - span.start});
  ++bars_;
  if (lane.bars.size() > most_in_lane_) merge_neighbours(lane);
  while (bars_ > most_bars && most_in_lane_ > 1) {
    most_in_lane_ /= 2;
    for (LayerLanes& each : layers_) {
      for (Lane& other : each.lanes) {
        if (other.bars.size() > most_in_lane_) merge_neighbours(other);
      }
    }
  }
}

void Timeline::merge_neighbours(Lane& lane) {
  std::vector<Bar> merged;
  for (std::size_t i = 0; i < lane.bars.size(); ++i) {
    if (i % 2 == 0) {
      merged.push_back(lane.bars[i]);
    } else {
      merged.back().end = lane.bars[i].end;
      merged.back().busy += lane.bars[i].busy;
    }
  }
  bars_ -= lane.bars.size() - merged.size();
  lane.bars = std::move(merged);
  lane.commands_per_bar *= 2;
}

Json Timeline::to_json(std::size_t layers) const {
  const LayerLanes without_commands;
  Json json = Json::array();
  for (std::size_t index = 0; index < layers; ++index) {
    const LayerLanes& layer = index < layers_.size() ? layers_[index] : without_commands;
    Count active = 0;
    for (const auto& [start, end] : layer.active) active += end - start;
    Json& lanes = json.emplace_back(Json{{"active_cycles", active}})["lanes"];
    for (const Lane& lane : layer.lanes) {
      std::vector<Count> numbers;
      Count before = 0;
      for (const auto& [start, end, busy] : lane.bars) {
        numbers.insert(numbers.end(), {start - std::exchange(before, end), end - start});
        if (lane.commands_per_bar > 1) numbers.push_back(busy);
      }
      lanes.push_back({{"commands_per_bar", lane.commands_per_bar}, {"bars", numbers}});
    }
  }
  return json;
}

}  // namespace systolab
