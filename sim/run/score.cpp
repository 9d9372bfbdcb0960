#include "sim/run/score.h"

namespace systolab {

void check_labels(const Feed& labels, const PackedArray& outputs, Count samples) {
  const Count each = elements_of(outputs.shape) / samples;
  const bool classes = labels.array.type.kind != 'f';
  if (labels.array.size() != (classes ? samples : samples * each)) {
    throw InputError(
        "{}: it holds {} of shape {}; give an integer class for each of the {} samples, or float "
        "targets of the outputs' shape {}",
        labels.source, labels.array.type.name(), shape_text(labels.array.shape), samples,
        shape_text(outputs.shape));
  }
  for (const double label : labels.array.values()) {
    if (classes && each > 1 && (label < 0 || label >= static_cast<double>(each))) {
      throw InputError("{}: it has the class {}, and the network has classes 0 to {}",
                       labels.source, label, each - 1);
    }
  }
}

void score(const NdArray& labels, Inference& inference) {
  const std::vector<double> outputs = inference.outputs[0].values();
  if (labels.type.kind == 'f') {
    double squares = 0;
    for (std::size_t i = 0; i < outputs.size(); ++i)
      squares += std::pow(outputs[i] - labels.values[i], 2);
    inference.rmse = std::sqrt(squares / static_cast<double>(outputs.size()));
    return;
  }
  // A network with one output gives the class itself.
  const Count each = std::ssize(outputs) / inference.samples;
  Count correct = 0;
  for (Count sample = 0; sample < inference.samples; ++sample) {
    const auto first = outputs.begin() + sample * each;
    const double answer = each == 1
                              ? std::round(*first)
                              : static_cast<double>(std::max_element(first, first + each) - first);
    correct += answer == labels.values[sample] ? 1 : 0;
  }
  inference.correct = correct;
}

}  // namespace systolab
