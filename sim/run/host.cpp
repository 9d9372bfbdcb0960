#include "sim/run/host.h"

#include "sim/run/channel_values.h"
#include "sim/workload/view.h"

namespace systolab {
namespace {

constexpr Count most_value_bytes = Count{8} << 30;
// Values become doubles and back this many at a time, which stay in the cache.
constexpr Count block = 4096;

// Calls `visit` with each run of a layout: its place in memory, its first element, and the count
// and step of its elements.
template <class Visit>
void for_each_run(const Layout& layout, const Visit& visit) {
  if (layout.block == 0) return visit(0, 0, layout.outer * layout.channels * layout.inner, 1);
  Count at = 0;
  for (Count channel = 0; channel < layout.channels; channel += layout.block) {
    const Count width = std::min(layout.block, layout.channels - channel);
    for (Count outer = 0; outer < layout.outer; ++outer) {
      for (Count inner = 0; inner < layout.inner; ++inner, at += width)
        visit(at, (outer * layout.channels + channel) * layout.inner + inner, width, layout.inner);
    }
  }
}

// A step's output stage and the GEMM that this belongs to. Both are null if the step has none.
std::pair<const OutputStage*, const LoweredMatrixOp*> output_stage_of(const Step& step) {
  if (const auto* matrix = step.as<MatrixStep>(); matrix != nullptr && matrix->output_stage)
    return {&*matrix->output_stage, &matrix->op};
  if (const auto* vector = step.as<VectorStep>(); vector != nullptr && vector->output_stage)
    return {&*vector->output_stage, vector->op.finishes.get()};
  return {};
}

ElementType output_type(const Outline& network, const Port& port, const NumberFormat& format) {
  if (port.words) return *port.words;
  return network.takes_plain_integers(format)
             ? ElementType{'i', std::max(1, precision_bits[format.storage] / 8)}
             : ElementType{'f', 4};
}

}  // namespace

std::vector<Word> read_tensor(const Placement& placement, const std::byte* memory) {
  std::vector<Word> words(placement.layout.outer * placement.layout.channels *
                          placement.layout.inner);
  for_each_run(placement.layout, [&](Count at, Count first, Count count, Count step) {
    unpack(placement.precision, memory + placement.address, at, count, &words[first], step);
  });
  return words;
}

Host::Host(const Plan& plan, const Experiment& experiment, const std::vector<Feed>& feeds,
           std::map<TensorId, Values> first_weights)
    : overflows(plan.network.layers.size()),
      plan_(plan),
      batch_(experiment.batch),
      first_weights_(std::move(first_weights)),
      first_reader_(plan.tensors.size()) {
  if (plan.dram_bytes > most_value_bytes) {
    throw InputError(
        "the values take {} MiB, which is past the limit of {}; use a smaller batch, or leave "
        "--inputs out",
        plan.dram_bytes >> 20, bytes_text(most_value_bytes));
  }
  if (!plan.network.lacks_values.empty())
    throw InputError("{}, so --inputs cannot be computed; leave it out to time the network",
                     plan.network.lacks_values);
  const Outline& network = plan.network;
  for (auto step = plan.steps.rbegin(); step != plan.steps.rend(); ++step) {
    for (const TensorId input : (*step)->inputs) first_reader_[input] = (*step)->layer;
  }
  for (TensorId id = 0; id < std::ssize(plan.tensors); ++id) {
    const Tensor& tensor = plan.tensors[id];
    if (!tensor.is_constant() || !plan.tensors[id].dram) continue;
    if (!values_of(id))
      throw InputError(
          "{}: there are no values here, so --inputs cannot be computed; give the weights, or "
          "leave --inputs out",
          tensor.name);
    constants_.resize(plan.tensors[id].dram->address + plan.tensors[id].bytes);
    std::vector<Word> words;
    encode(id, values_of(id)(), tensor.quantisation.has_value(), tensor.name, words);
    write(id, words, constants_.data());
  }
  feeds_ = Feeds(plan, batch_, feeds);

  for (const Port& port : network.outputs) {
    const Shape shape = feeds_.stacked(port.view.shape);
    PackedArray& output = outputs.emplace_back(
        output_type(network, port, plan.tensors[port.view.tensor].format), shape);
    output.bytes.reserve(elements_of(shape) * output.type.bytes);
  }
  read_channel_values(experiment);
}

const Values& Host::values_of(TensorId constant) const {
  const auto found = first_weights_.find(constant);
  return found != first_weights_.end() ? found->second : plan_.tensors[constant].values;
}

void Host::read_channel_values(const Experiment& experiment) {
  for (const Step& step : plan_.steps) {
    ChannelValues& values = values_.channels.emplace_back();
    const auto [stage, gemm] = output_stage_of(step);
    if (stage == nullptr) continue;
    const Layer& layer = plan_.network.layers[step->layer];
    if (gemm->has_bias && !gemm->bias)
      throw InputError("{}: its bias has no values, so --inputs cannot be computed; give them",
                       layer.origin);
    const int bits = plan_.tensors[gemm->operands[Operand::input].tensor].format.bits;
    const int widest = experiment.precision.of_layer(layer.name).input.bits;
    if (plan_.network.takes_plain_integers(stage->accumulator) && bits > widest) {
      throw InputError(
          "{}: its inputs are stored in {} bits, and the array takes {}; give the layer before "
          "it a `scale`, so that it requantises to precision.output, and keep that no wider than "
          "precision.input",
          layer.origin, bits, widest);
    }
    values = channel_values(plan_, *gemm, *stage, overflows[step->layer]);
  }
}

Probes Host::probes(Count first_sample, Probes others) {
  others.load = [this, first_sample](std::byte* dram) { load(dram, first_sample); };
  others.unload = [this, first_sample](const std::byte* dram) { unload(dram, first_sample); };
  return others;
}

void Host::keep_updates(const std::byte* dram) {
  std::copy_n(dram, constants_.size(), constants_.begin());
  for (std::size_t index = 0; index < plan_.steps.size(); ++index) {
    const LoweredMatrixOp* matrix = output_stage_of(plan_.steps[index]).second;
    if (matrix == nullptr || !matrix->bias_tensor) continue;
    if (const std::optional<Placement>& placement = plan_.tensors[*matrix->bias_tensor].dram)
      values_.channels[index].bias = read_tensor(*placement, dram);
  }
}

PackedArray Host::constant(TensorId id) const {
  const PlannedTensor& planned = plan_.tensors[id];
  NdArray array{{'f', 4}, plan_.tensors[id].shape, {}};
  if (!planned.dram) array.values = values_of(id)();
  for (const Word word :
       planned.dram ? read_tensor(*planned.dram, constants_.data()) : std::vector<Word>{})
    array.values.push_back(planned.format.decode(word));
  return array;
}

// A short last batch is filled up with its last sample.
std::vector<double> Host::sample_of(TensorId id, Count sample, Count first, Count most) const {
  const Tensor& tensor = plan_.tensors[id];
  if (tensor.values) return tensor.values();
  const std::vector<Port>& ports = plan_.network.inputs;
  const auto port = std::ranges::find(ports, id, [](const Port& each) { return each.view.tensor; });
  if (port == ports.end())
    throw InputError(
        "{}: the rows that it looks up are computed by the network, which can be timed but has no "
        "values",
        tensor.name);
  const Count size = tensor.elements() / batch_;
  std::vector<double> values = feeds_[port - ports.begin()].array.values(
      std::min(sample, samples() - 1) * size + first, std::min(most, size - first));
  if (port->words && tensor.quantisation) {
    for (double& value : values) value -= tensor.quantisation->offset;
  }
  return values;
}

std::vector<double> Host::look_up(const Lookup& lookup, Count sample) {
  const Tensor& table = plan_.tensors[lookup.table];
  if (!table.values)
    throw InputError(
        "{}: there are no values here, so --inputs cannot be computed; give the weights, or leave "
        "--inputs out",
        table.name);
  if (!tables_.contains(lookup.table)) tables_[lookup.table] = table.values();
  const Count rows = table.shape[0];
  const Count length = table.elements() / rows;
  std::vector<double> values;
  for (const double index : values_in(lookup.indices, sample_of(lookup.indices.tensor, sample))) {
    if (!(index >= static_cast<double>(-rows) && index < static_cast<double>(rows)))
      throw InputError("{}: it has {} rows, and the inputs ask for row {}", table.name, rows,
                       index);
    const auto row =
        tables_[lookup.table].begin() + axis_of(static_cast<Count>(index), rows) * length;
    values.insert(values.end(), row, row + length);
  }
  return values;
}

void Host::load(std::byte* dram, Count first_sample) {
  std::ranges::copy(constants_, dram);
  const Outline& network = plan_.network;
  for (TensorId id = 0; id < std::ssize(plan_.tensors); ++id) {
    const Tensor& tensor = plan_.tensors[id];
    if (tensor.role != Tensor::Role::input || !plan_.tensors[id].dram) continue;
    const auto lookup = std::ranges::find(network.lookups, id, &Lookup::rows);
    const auto port =
        std::ranges::find(network.inputs, id, [](const Port& each) { return each.view.tensor; });
    const bool is_port = port != network.inputs.end();
    const std::string& source =
        is_port ? feeds_[port - network.inputs.begin()].source : tensor.name;
    std::vector<Word> words;
    words.reserve(tensor.elements());
    for (Count sample = first_sample; sample < first_sample + batch_; ++sample) {
      for (Count first = 0; first < (is_port ? tensor.elements() / batch_ : 1); first += block) {
        encode(id,
               lookup != network.lookups.end() ? look_up(*lookup, sample)
                                               : sample_of(id, sample, first, block),
               tensor.quantisation && (!is_port || port->words), source, words);
      }
    }
    write(id, words, dram);
  }
}

void Host::encode(TensorId id, const std::vector<double>& values, bool are_words,
                  const std::string& source, std::vector<Word>& words) {
  const NumberFormat& format = plan_.tensors[id].format;
  if (are_words || format.value_type == Precision::int32 ||
      plan_.network.takes_plain_integers(format)) {
    const auto low = static_cast<double>(format.low());
    const auto high = static_cast<double>(format.high());
    const auto wide =
        std::ranges::find_if(values, [&](double value) { return value < low || value > high; });
    if (wide != values.end()) {
      throw InputError(
          "{}: it holds {}, and {} has room for {} to {}; {}", source, *wide + format.offset,
          precision_names[format.storage], low + format.offset, high + format.offset,
          format.bits < 32 ? "use a wider precision" : "the machine has no wider words");
    }
    words.insert(words.end(), values.begin(), values.end());
    return;
  }
  Count clipped = 0;
  Count& count = format.kind == NumberKind::fixed ? overflows[first_reader_[id]] : clipped;
  for (const double value : values) words.push_back(format.encode(value, count));
}

void Host::write(TensorId id, const std::vector<Word>& words, std::byte* dram) const {
  const Placement& placement = *plan_.tensors[id].dram;
  for_each_run(placement.layout, [&](Count at, Count first, Count count, Count step) {
    pack(placement.precision, &words[first], step, count, dram + placement.address, at);
  });
}

void Host::unload(const std::byte* dram, Count first_sample) {
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const Port& port = plan_.network.outputs[index];
    const Tensor& tensor = plan_.tensors[port.view.tensor];
    const PlannedTensor& planned = plan_.tensors[port.view.tensor];
    const NumberFormat& format = planned.format;
    const bool gives_words = port.words && tensor.quantisation;
    const bool is_plain =
        !gives_words && format.kind == NumberKind::integer && format.scale == 1 && format.zero == 0;
    const auto give = [&](std::vector<double> values, bool are_words) {
      for (std::size_t i = 0; i < values.size() && (gives_words || (are_words && !is_plain)); ++i) {
        values[i] = gives_words ? values[i] + tensor.quantisation->offset
                                : format.decode(static_cast<Word>(values[i]));
      }
      outputs[index].append(values);
    };
    const std::vector<Word> words =
        planned.dram ? read_tensor(*planned.dram, dram) : std::vector<Word>{};
    for (Count sample = 0; sample < std::min(batch_, samples() - first_sample); ++sample) {
      if (!planned.dram) {  // a view of an input, or a constant, that no layer reads
        give(values_in(port.view, sample_of(port.view.tensor, first_sample + sample)), false);
        continue;
      }
      const Count size = tensor.elements() / (tensor.is_constant() ? 1 : batch_);
      const Word* first = words.data() + (tensor.is_constant() ? 0 : sample * size);
      if (!is_dense(port.view)) {
        give(values_in(port.view, {first, first + size}), true);
        continue;
      }
      for (Count at = port.view.offset, end = at + elements_of(port.view.shape); at < end;
           at += block)
        give({first + at, first + std::min(end, at + block)}, true);
    }
  }
}

}  // namespace systolab
