#include "sim/run/feeds.h"

#include "sim/workload/view.h"

namespace systolab {

Feeds::Feeds(const Plan& plan, Count batch, const std::vector<Feed>& feeds) {
  const std::vector<Port>& ports = plan.network.inputs;
  Names names;
  for (const Port& port : ports) names.emplace_back(port.name);
  feeds_.resize(ports.size());
  for (const Feed& feed : feeds) {
    const auto index = feed.name.empty() ? std::ranges::find(feeds_, nullptr) - feeds_.begin()
                                         : std::ranges::find(names, feed.name) - names.begin();
    if (index == std::ssize(ports) || feeds_[index] != nullptr) {
      throw InputError("{}: the network has no {}; its inputs are {}", feed.source,
                       feed.name.empty() ? "further input" : "free input `" + feed.name + "`",
                       join(names));
    }
    feeds_[index] = &feed;
    const Count samples = count_samples(plan, batch, feed, ports[index]);
    if (samples_ > 0 && samples != samples_)
      throw InputError("{}: it has {} samples, and the input before it {}; give the same number",
                       feed.source, samples, samples_);
    samples_ = samples;
  }
  if (const auto unfed = std::ranges::find(feeds_, nullptr); unfed != feeds_.end()) {
    const Port& port = ports[unfed - feeds_.begin()];
    throw InputError(
        "nothing feeds the input `{0}` of shape {1}; add --inputs {0}=FILE.npy{2}", port.name,
        shape_text(port.view.shape),
        plan.network.takes_any_format
            ? ", or remove the layer's own shape so that it takes the output of the one before"
            : "");
  }
}

Count Feeds::count_samples(const Plan& plan, Count batch, const Feed& feed, const Port& port) {
  const Shape& given = feed.array.shape;
  const Shape& wanted = port.view.shape;
  const NumberFormat& format = plan.tensors[port.view.tensor].format;
  const bool takes_integers = port.words || plan.network.takes_plain_integers(format);
  if (takes_integers && feed.array.type.kind == 'f') {
    throw InputError("{}: it holds {} values, and the input `{}` takes {}; save integers{}",
                     feed.source, feed.array.type.name(), port.name,
                     port.words ? port.words->name() : std::string(precision_names[format.storage]),
                     port.words ? "" : ", or set precision=fp32 or a fixed-point format");
  }
  const auto rest = [](const Shape& shape) {
    return shape.empty() ? shape : Shape(shape.begin() + 1, shape.end());
  };
  const bool holds_samples =
      !wanted.empty() && (wanted[0] == 1 || wanted[0] == plan.network.samples);
  const bool first = &port == plan.network.inputs.data();
  const auto accept = [&](Stacking stacking, Count samples) {
    if (first) stacking_ = stacking;
    return samples;
  };
  if (given == wanted) return accept(Stacking::first_axis, 1);
  if (feed.array.size() > 0 && !given.empty()) {
    if (rest(given) == wanted) return accept(Stacking::new_axis, given[0]);
    if (given.size() == wanted.size() && rest(given) == rest(wanted) &&
        (holds_samples ? given[0] % wanted[0] == 0 : given[0] == wanted[0] * batch))
      return accept(Stacking::first_axis, given[0] / wanted[0]);
    if (!wanted.empty() && wanted[0] == 1 && given == rest(wanted))
      return accept(Stacking::no_first_axis, 1);
  }
  const bool stacks = holds_samples && wanted[0] == 1;
  throw InputError(
      "{}: it has shape {}, and the input `{}` needs {}, {}{}; save it in that shape", feed.source,
      shape_text(given), port.name, shape_text(wanted),
      stacks ? "with any number of samples along the first axis" : "or a stack of those",
      wanted.size() > 2 && plan.network.takes_any_format ? " and the channels next" : "");
}

Shape Feeds::stacked(Shape shape) const {
  const bool has_sample_axis = !shape.empty() && shape[0] == 1;
  if (stacking_ == Stacking::no_first_axis && has_sample_axis) shape.erase(shape.begin());
  if (stacking_ == Stacking::new_axis || (shape.empty() && samples_ > 1))
    shape.insert(shape.begin(), 1);
  if (!shape.empty()) shape[0] *= samples_;
  return shape;
}

}  // namespace systolab
