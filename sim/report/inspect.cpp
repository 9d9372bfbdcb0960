#include "sim/report/inspect.h"

#include <fmt/format.h>

#include "sim/report/terminal.h"
#include "sim/report/text.h"

namespace systolab {

NetworkFacts::NetworkFacts(const Network& network, Count batch)
    : layers(layers_at_batch(network, batch)), expansions(layers.size()) {
  for (const Layer& layer : layers) {
    macs += layer.macs();
    weights += layer.weights;
    biases += layer.biases;
  }
  for (const Op& op : network.ops) {
    const auto* matrix = std::get_if<MatrixOp>(&op.work);
    if (matrix == nullptr) continue;
    double& expansion = expansions[op.layer] = 1;
    for (std::size_t axis = 0; axis < matrix->slides.size(); ++axis) {
      expansion *= static_cast<double>(matrix->size[position_loops[axis]] *
                                       matrix->size[kernel_loops[axis]]) /
                   static_cast<double>(matrix->slides[axis].size);
    }
  }
}

std::string network_text(const Network& network, Count batch) {
  const NetworkFacts facts(network, batch);
  Table table("llrrrrrr");
  table.add({"layer", "type", "output", "MxKxN", "weights", "biases", "MACs", "im2col"});
  table.add_rule();
  const auto count = [](Count value) { return value > 0 ? grouped(value) : ""; };
  for (std::size_t index = 0; index < facts.layers.size(); ++index) {
    const Layer& layer = facts.layers[index];
    const double expansion = facts.expansions[index];
    table.add({layer.name, layer.type, fmt::format("{}", fmt::join(layer.output, "x")),
               gemm_text(layer), count(layer.weights), count(layer.biases), count(layer.macs()),
               expansion > 0 ? fmt::format("{:.3g}x", expansion) : ""});
  }
  table.add_rule();
  table.add({network.skipped.empty() ? "total" : "total (partial)", "", "", "",
             grouped(facts.weights), grouped(facts.biases), grouped(facts.macs)});
  std::string text = table.text() + fmt::format(
                                        "\n{} parameters, at batch {}. im2col is the size of the "
                                        "GEMM's input matrix over that of the layer's input.\n",
                                        grouped(facts.weights + facts.biases), batch);
  for (const Port& port : network.inputs)
    text +=
        fmt::format("Input {} has shape {}.\n", printable(port.name), shape_text(port.view.shape));
  return text;
}

}  // namespace systolab
