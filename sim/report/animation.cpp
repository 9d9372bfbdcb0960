#include "sim/report/animation.h"

#include <nlohmann/json.hpp>

#include "sim/report/pages/page.h"
#include "sim/report/text.h"

namespace systolab {
namespace {

Json json_of(const Signal& signal) { return signal.valid ? Json(signal.value) : Json(); }
std::string text_of(const Signal& signal) {
  return signal.valid ? std::to_string(signal.value) : ".";
}

Json rows_of(std::span<const double> values, Count cols) {
  Json rows = Json::array();
  for (auto row = values.begin(); row != values.end(); row += cols)
    rows.push_back(std::vector<Count>(row, row + cols));
  return rows;
}

Json recording_json(const std::vector<ArrayFrame>& frames) {
  const DataflowSpec& flow = dataflow_specs[frames.at(0).dataflow];
  Json json{{"dataflow", flow.name},
            {"along",
             {{"rows", dim_names[flow.rows]},
              {"cols", dim_names[flow.cols]},
              {"time", dim_names[flow.time]}}},
            {"left", operand_names[flow.left]},
            {"top", operand_names[flow.top]},
            {"stationary", operand_names[flow.stationary]}};
  RunningCounts counts;
  for (const ArrayFrame& frame : frames) {
    counts.add(frame);
    const auto place = [](const WordPlace& word) { return Json{word.row, word.first, word.lanes}; };
    Json& shown = json["frames"].emplace_back(Json{{"words",
                                                    {{"left", place(frame.left_word)},
                                                     {"top", place(frame.top_word)},
                                                     {"bottom", place(frame.bottom_word)}}}});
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

Json convolution_json(const Film& film, const NdArray& image) {
  const Count width = image.shape[2];
  const Count plane = image.shape[1] * width;
  Json json;
  for (Count channel = 0; channel < image.shape[0]; ++channel)
    json["channels"].push_back(
        rows_of(std::span(image.values).subspan(channel * plane, plane), width));
  for (Count i = 0; i < std::ssize(film.pixels); ++i) {
    const Count at = film.pixels[i];
    json["pixels"][i / film.shape[Dim::k]].push_back(
        at < 0 ? Json() : Json{at / plane, at % plane / width, at % width});
  }
  return json;
}

}  // namespace

std::string animation_page(const Film& film) {
  const auto [m, k, n] = film.shape.items;
  Json data{{"rows", film.array.rows},
            {"cols", film.array.cols},
            {"shape", {{"m", m}, {"k", k}, {"n", n}}},
            {"input", rows_of(film.inputs, k)},
            {"weight", rows_of(film.weights, n)}};
  if (film.image) data["convolution"] = convolution_json(film, *film.image);
  for (const std::vector<ArrayFrame>& frames : film.recordings)
    data["recordings"].push_back(recording_json(frames));
  return html_page("animation", data, false);
}

std::vector<std::string> frame_texts(const Film& film, const std::vector<ArrayFrame>& frames) {
  const Count cols = film.array.cols;
  std::vector<std::string> texts;
  RunningCounts counts;
  for (const ArrayFrame& frame : frames) {
    const DataflowSpec& flow = dataflow_specs[frame.dataflow];
    counts.add(frame);
    Table table("l" + std::string(cols, 'l'));
    const auto add_ports = [&](const std::string& label, const std::vector<Signal>& ports) {
      std::vector<std::string> cells{label};
      for (const Signal& port : ports) cells.push_back(fmt::format("{:^17}", text_of(port)));
      table.add(cells);
    };
    add_ports(fmt::format("{}s in", operand_names[flow.top]), frame.top);
    for (Count row = 0; row < film.array.rows; ++row) {
      std::vector<std::string> cells{fmt::format("row {}", row)};
      for (const PeFrame& pe : std::span(frame.pes).subspan(row * cols, cols)) {
        cells.push_back(fmt::format("[{:>3} {} {:>3} {:>5}]", text_of(pe.left), pe.mac ? 'x' : ' ',
                                    text_of(pe.other), text_of(pe.sum)));
      }
      table.add(cells);
    }
    add_ports("sums out", frame.bottom);
    texts.push_back(
        fmt::format("{}, cycle {} of 0-{}; a PE is [{} x {}  sum]\n{}{} MACs, {} input reads, {} "
                    "weight reads, {} output writes\n",
                    flow.name, frame.cycle, frames.size() - 1, operand_names[flow.left],
                    operand_names[flow.top], table.text(), counts.macs, counts.edge[Operand::input],
                    counts.edge[Operand::weight], counts.edge[Operand::output]));
  }
  return texts;
}

}  // namespace systolab
