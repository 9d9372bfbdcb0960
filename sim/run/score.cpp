#include "sim/run/score.h"

namespace systolab {

void check_labels(const Feed& labels, const Shape& outputs, Count samples) {
  const Count each = elements_of(outputs) / samples;
  const bool classes = labels.array.type.kind != 'f';
  if (labels.array.size() != (classes ? samples : samples * each)) {
    throw InputError(
        "{}: it holds {} of shape {}; give an integer class for each of the {} samples, or float "
        "targets of the outputs' shape {}",
        labels.source, labels.array.type.name(), shape_text(labels.array.shape), samples,
        shape_text(outputs));
  }
  for (const double label : labels.array.values()) {
    if (classes && each > 1 && (label < 0 || label >= static_cast<double>(each))) {
      throw InputError("{}: it has the class {}, and the network has classes 0 to {}",
                       labels.source, label, each - 1);
    }
  }
}

double rms_difference(const std::vector<double>& a, const std::vector<double>& b) {
  double squares = 0;
  for (std::size_t i = 0; i < a.size(); ++i) squares += std::pow(a[i] - b[i], 2);
  return std::sqrt(squares / static_cast<double>(a.size()));
}

void score(const NdArray& labels, Inference& inference) {
  const std::vector<double> outputs = inference.outputs[0].values();
  if (labels.type.kind == 'f') {
    inference.rmse = rms_difference(outputs, labels.values);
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
