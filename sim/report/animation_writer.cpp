#include "sim/report/animation_writer.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "models/dataflow/systolic/systolic_model.h"
#include "sim/report/pages/page.h"
#include "sim/report/text.h"

namespace systolab {
namespace {

Json json_of(const Signal& signal) { return signal.valid ? Json(signal.value) : Json(); }
std::string text_of(const Signal& signal) {
  return signal.valid ? std::to_string(signal.value) : ".";
}

// NaN becomes null.
Json rows_of(std::span<const double> values, Count cols) {
  Json rows = Json::array();
  for (Count i = 0; i < std::ssize(values); ++i)
    rows[i / cols].push_back(std::isnan(values[i]) ? Json() : Json(static_cast<Count>(values[i])));
  return rows;
}

Json shape_json(const GemmShape& shape) {
  return {{"m", shape[Dim::m]}, {"k", shape[Dim::k]}, {"n", shape[Dim::n]}};
}

// As in "fold 1 of 2: drain; fold 2 of 2: preload".
std::string phases_text(const std::vector<AnimatedFold>& folds, Count cycle) {
  std::vector<std::string> parts;
  for (const AnimatedFold& fold : folds) {
    const auto begun =
        std::ranges::upper_bound(fold.begins.items, cycle) - fold.begins.items.begin();
    if (begun > 0 && begun <= std::ssize(phase_names.items))
      parts.push_back(fmt::format("fold {} of {}: {}", &fold - folds.data() + 1, folds.size(),
                                  phase_names.items[begun - 1]));
  }
  return join({parts.begin(), parts.end()}, "; ");
}

Json recording_json(const Animation& animation, const std::vector<ArrayFrame>& frames) {
  const SystolicFlow& flow = *systolic_flow(frames.at(0).dataflow);
  Json json{{"dataflow", flow.name},
            {"along",
             {{"rows", dim_names[flow.rows]},
              {"cols", dim_names[flow.cols]},
              {"time", dim_names[flow.time]}}},
            {"left", operand_names[flow.left]},
            {"top", operand_names[flow.top]},
            {"stationary", operand_names[flow.stationary]}};
  for (const AnimatedFold& fold : folds_of(animation, frames[0].dataflow))
    json["folds"].push_back({{"first", shape_json(fold.first)},
                             {"size", shape_json(fold.size)},
                             {"begins", fold.begins.items}});
  RunningCounts counts;
  for (const ArrayFrame& frame : frames) {
    counts.add(frame);
    const WordPlace& word = frame.bottom_word;
    Json& shown =
        json["frames"].emplace_back(Json{{"bottom_word", {word.row, word.first, word.lanes}}});
    shown["counts"]["macs"] = counts.macs;
    for (const Operand operand : all_operands)
      shown["counts"][std::string(operand_names[operand])] = counts.edge[operand];
    for (const PeFrame& pe : frame.pes) {
      for (const Signal& signal : {pe.left, pe.other, pe.sum, pe.shadow})
        shown["pes"].push_back(json_of(signal));
    }
    for (const Signal& port : frame.top) shown["top"].push_back(json_of(port));
    for (const Signal& port : frame.bottom) shown["bottom"].push_back(json_of(port));
  }
  return json;
}

Json convolution_json(const Animation& animation, const NdArray& image) {
  return {{"shape", image.shape},
          {"image", rows_of(image.values, image.shape.back())},
          {"pixels", animation.pixels}};
}

}  // namespace

std::string animation_page(const Animation& animation) {
  const auto [m, k, n] = animation.shape.items;
  Json data{{"rows", animation.array.rows},
            {"cols", animation.array.cols},
            {"overlap", animation.array.overlap_folds},
            {"drains_directly", animation.array.drain == Drain::direct},
            {"phases", phase_names.items},
            {"notes", animation.notes},
            {"shape", shape_json(animation.shape)},
            {"input", rows_of(animation.inputs, k)},
            {"weight", rows_of(animation.weights, n)},
            {"output", rows_of(animation.outputs, n)},
            {"bias", rows_of(animation.bias, n)},
            {"output_steps", animation.output_steps}};
  if (animation.image) data["convolution"] = convolution_json(animation, *animation.image);
  for (const std::vector<ArrayFrame>& frames : animation.recordings)
    data["recordings"].push_back(recording_json(animation, frames));
  return html_page("animation", data,
                   {"recording", "array_picture", "matrix_picture", "panel_matrices", "panel",
                    "slides", "animation"});
}

std::vector<std::string> frame_texts(const Animation& animation,
                                     const std::vector<ArrayFrame>& frames) {
  const Count cols = animation.array.cols;
  const std::vector<AnimatedFold> folds = folds_of(animation, frames.at(0).dataflow);
  std::vector<std::string> texts;
  RunningCounts counts;
  for (const ArrayFrame& frame : frames) {
    const SystolicFlow& flow = *systolic_flow(frame.dataflow);
    counts.add(frame);
    Table table("l" + std::string(cols, 'l'));
    const auto add_ports = [&](const std::string& label, const std::vector<Signal>& ports) {
      std::vector<std::string> cells{label};
      for (const Signal& port : ports) cells.push_back(fmt::format("{:^17}", text_of(port)));
      table.add(cells);
    };
    add_ports(fmt::format("{}s in", operand_names[flow.top]), frame.top);
    for (Count row = 0; row < animation.array.rows; ++row) {
      std::vector<std::string> cells{fmt::format("row {}", row)};
      for (const PeFrame& pe : std::span(frame.pes).subspan(row * cols, cols)) {
        cells.push_back(fmt::format("[{:>3} {} {:>3} {:>5}]", text_of(pe.left), pe.mac ? 'x' : ' ',
                                    text_of(pe.other), text_of(pe.sum)));
      }
      table.add(cells);
    }
    add_ports("sums out", frame.bottom);
    texts.push_back(fmt::format(
        "{}, cycle {} of 0-{}, {}; a PE is [{} x {}  sum]\n{}{} MACs, {} input reads, {} "
        "weight reads, {} output writes\n",
        flow.name, frame.cycle, frames.size() - 1, phases_text(folds, frame.cycle),
        operand_names[flow.left], operand_names[flow.top], table.text(), counts.macs,
        counts.edge[Operand::input], counts.edge[Operand::weight], counts.edge[Operand::output]));
  }
  Table outputs(std::string(animation.shape[Dim::n], 'r'));
  for (const Json& row : rows_of(animation.outputs, animation.shape[Dim::n])) {
    std::vector<std::string> cells;
    for (const Json& value : row) cells.push_back(value.dump());
    outputs.add(cells);
  }
  texts.back() +=
      fmt::format("The outputs are the sums{}{}:\n{}", animation.output_steps.empty() ? "" : ", ",
                  fmt::join(animation.output_steps, ", "), outputs.text("  "));
  return texts;
}

}  // namespace systolab
