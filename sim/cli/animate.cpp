#include <iostream>

#include "models/dataflow/systolic/systolic_model.h"
#include "sim/cli/experiment_options.h"
#include "sim/input/files.h"
#include "sim/input/yaml.h"
#include "sim/os/terminal.h"
#include "sim/report/animation_writer.h"
#include "sim/workload/load.h"

namespace systolab {
namespace {

void add_options(po::options_description& options) {
  auto add = options.add_options();
  add("out", one("FILE.html"), "the page to write; animation.html by default");
  add("all", "show ws, os and is side by side");
  add("text", "step through the frames here, instead of writing a page");
  add("inputs", several("X.npy|[[..],..]"), "the layer's inputs; small seeded ones by default");
  add("weights", one("W.npy|[[..],..]"),
      "the layer's weights, as a file or typed in; (K, N) for a GEMM");
  add_experiment_options(options);
}

void step_through(const std::vector<std::string>& frames) {
  if (!os::is_terminal(stdin) || !os::is_terminal(stdout)) {
    for (const std::string& frame : frames) print(frame + "\n");
    return;
  }
  std::string reply;
  for (Count at = 0; at < std::ssize(frames) && reply != "q";
       at = std::max<Count>(0, reply == "b" ? at - 1 : at + 1)) {
    print("\033[H\033[J" + frames[at] + "\nEnter steps on, b goes back, q ends: ");
    if (!std::getline(std::cin, reply)) break;
  }
}

Shape shape_of(const Node& matrix) {
  if (!matrix.is_list()) return read_npy(matrix.as_path(), false).shape;
  if (matrix.items.empty() || !matrix.items[0].is_list()) return {};
  return {std::ssize(matrix.items), std::ssize(matrix.items[0].items)};
}

RunOptions read_inputs(const Arguments& arguments) {
  const Words given = arguments.all("inputs");
  if (given.size() != 1 || !given[0].starts_with('[')) return read_values(arguments);
  const Node rows = parse_value(given[0], "", {"--inputs", {}});
  NdArray matrix{{'i', 4}, shape_of(rows), {}};
  for (const Node& row : rows.items) {
    if (matrix.shape.empty() || std::ssize(row.items) != matrix.shape[1])
      row.fail("give rows of one length, as in [[1, 2], [3, 4]]");
    for (const Node& value : row.items)
      matrix.values.push_back(static_cast<double>(value.as_integer(INT32_MIN, INT32_MAX)));
  }
  if (matrix.values.empty()) rows.fail("this has no values; write them as in [[1, 2], [3, 4]]");
  return {{{"", "--inputs", matrix}}};
}

// Unless the user names a workload, the GEMM takes its sizes from the matrices that were given.
Experiment read_experiment(const Arguments& arguments, const RunOptions& options) {
  std::optional<Node> weights;
  if (const auto text = arguments.text("weights"))
    weights = text->starts_with('[') ? parse_value(*text, "", {"--weights", {}})
                                     : typed(*text, "--weights");
  GemmShape shape{{4, 4, 4}};
  const auto take = [&](const Shape& given, Dim rows, Dim cols) {
    if (given.size() == 2 && elements_of(given) > 0)
      std::tie(shape[rows], shape[cols]) = std::tie(given[0], given[1]);
  };
  if (!options.inputs.empty()) take(options.inputs[0].array.shape, Dim::m, Dim::k);
  if (weights) take(shape_of(*weights), Dim::k, Dim::n);
  Settings settings =
      read_settings(arguments, arguments.positional, classroom_settings(arguments, shape));
  if (weights) settings.set("workload.layers.0.weights", *weights);
  return settings.resolve();
}

void execute(const Arguments& arguments) {
  const std::filesystem::path file = arguments.text("out").value_or("animation.html");
  if (std::ranges::count(Words{".gif", ".mp4", ".webm", ".svg", ".png"},
                         file.extension().string()) > 0)
    throw InputError("--out {}: this writes an HTML page, whose buttons save a picture or a video",
                     file.string());
  const RunOptions options = read_inputs(arguments);
  const Experiment experiment = read_experiment(arguments, options);

  const Animation animation =
      record(experiment, read_network(experiment, options), options.inputs,
             arguments.has("all") ? systolic_dataflows() : experiment.machine.dataflows);

  for (const std::string& line : animation.notes) note(line);
  if (arguments.has("text")) {
    std::vector<std::string> frames;
    for (const std::vector<ArrayFrame>& recording : animation.recordings)
      std::ranges::move(frame_texts(animation, recording), std::back_inserter(frames));
    step_through(frames);
    if (!arguments.has("out")) return;
  }

  claim_output(file);
  write_file(file, animation_page(animation));
  if (!arguments.has("text")) print(fmt::format("Open {} in a browser.\n", file.string()));
}

}  // namespace

const Subcommand animate_command{
    "animate",
    "[FILE.yaml] [OPTIONS]",
    "Show a small GEMM or convolution going through the array, cycle by cycle.",
    "  systolab animate --array 3x3 --gemm m=4,k=3,n=3 --all\n"
    "  systolab animate --dataflow os --text\n"
    "  systolab animate --weights '[[1,2],[3,4]]' --array 2x2\n"
    "  systolab animate tiny_conv --out conv.html\n",
    0,
    1,
    add_options,
    execute};

}  // namespace systolab
