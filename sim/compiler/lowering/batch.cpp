#include "sim/compiler/lowering/lower.h"

namespace systolab {
namespace {

constexpr std::size_t most_ops = 2'000'000;

// Calls `visit` with each access of an operation, and its stride along the outermost axis.
template <class Visit>
void for_each_access(Op& op, const Visit& visit) {
  if (auto* matrix = std::get_if<MatrixOp>(&op.work)) {
    for (Access<Box>& access : matrix->operands.items) visit(access, access.strides[Loop::group]);
    return;
  }
  auto& vector = std::get<VectorOp>(op.work);
  for (VectorOp::Input& input : vector.inputs) visit(input.access, input.access.strides[0]);
  visit(vector.output, vector.output.strides[0]);
}

class Batcher {
 public:
  Batcher(const Network& network, const Experiment& experiment)
      : source_(network),
        experiment_(experiment),
        batch_(experiment.batch),
        uses_(network.tensors.size()) {
    for (const Op& op : network.ops) {
      for (const TensorId input : op.inputs()) ++uses_[input];
    }
    for (const Port& port : network.outputs) ++uses_[port.view.tensor];
  }

  Network run() {
    static_cast<Outline&>(lowered_) = source_;
    lowered_.tensors = source_.tensors;
    for (Tensor& tensor : lowered_.tensors) {
      if (tensor.is_constant()) continue;
      tensor.shape.insert(tensor.shape.begin(), batch_);
      if (tensor.channel_axis >= 0) ++tensor.channel_axis;
    }
    lowered_.layers = layers_at_batch(source_, batch_);
    const std::vector<Part> parts = divide();
    for (const Part& part : parts) {
      if (part.heads > 0) {
        add_by_heads(part.ops, part.heads);
      } else if (part.is_by_sample) {
        for (Count sample = 0; sample < batch_; ++sample) add(for_sample(part.ops[0], sample));
      } else {
        add(batched(part.ops[0]));
      }
    }
    return std::move(lowered_);
  }

 private:
  // An operation, or the operations of an attention, and how they take the batch.
  struct Part {
    std::span<const Op> ops;
    bool is_by_sample = false;  // no loop can take the samples, so each gets a copy
    Count heads = 0;            // for attention that runs so many heads at a time
  };

  // It counts the operations that the parts will make, to refuse a batch before it fills the
  // memory.
  std::vector<Part> divide() {
    std::vector<Part> parts;
    Count count = 0;
    for (std::span<const Op> rest = source_.ops; !rest.empty();
         rest = rest.subspan(parts.back().ops.size())) {
      const auto attention =
          rest.first(keeps_scores_ ? attention_length(source_.ops.size() - rest.size()) : 0);
      if (const Count heads = attention.empty() ? 0 : heads_together(attention); heads > 0) {
        parts.push_back({attention, true, heads});
        count += batch_ * ceil_div(heads_of(attention), heads) * std::ssize(attention);
      } else {
        const auto* matrix = std::get_if<MatrixOp>(&rest[0].work);
        parts.push_back({rest.first(1), batch_ > 1 && matrix != nullptr && !widened(*matrix)});
        count += parts.back().is_by_sample ? batch_ : 1;
      }
    }
    if (std::cmp_greater(count, most_ops))
      throw InputError("the batch is past the limit of {} operations; use a smaller one", most_ops);
    lowered_.ops.reserve(count);
    return parts;
  }

  Count sample_stride(TensorId id) const {
    return source_.tensors[id].is_constant() ? 0 : source_.tensors[id].elements();
  }

  Op for_sample(Op op, Count sample) const {
    for_each_access(
        op, [&](auto& access, Count) { access.offset += sample * sample_stride(access.tensor); });
    return op;
  }

  Op batched(Op op) const {
    if (auto* vector = std::get_if<VectorOp>(&op.work); vector != nullptr && batch_ > 1) {
      vector->size.insert(vector->size.begin(), batch_);
      for_each_access(op, [&](auto& access, Count) {
        if constexpr (std::is_same_v<decltype(access.strides), Coordinates>) {
          access.strides.insert(access.strides.begin(), sample_stride(access.tensor));
        }
      });
      for (VectorOp::Input& input : vector->inputs) {
        const bool shared = input.access.strides[0] == 0;
        input.maps.insert(input.maps.begin(), shared ? IndexMap{IndexMap::Kind::broadcast, 1}
                                                     : IndexMap{IndexMap::Kind::same, batch_});
      }
    } else if (batch_ > 1) {
      op.work = widened(std::get<MatrixOp>(op.work)).value();
    }
    return op;
  }

  // Samples that share their weights add rows, and others add groups. It gives nothing if no loop
  // can take them.
  std::optional<MatrixOp> widened(MatrixOp op) const {
    const bool shared = sample_stride(op.operands[Operand::weight].tensor) == 0;
    const Loop loop = shared ? Loop::outer_m : Loop::group;
    const auto continues = [&](const Access<Box>& access) {
      return access.strides[loop] * op.size[loop] == sample_stride(access.tensor);
    };
    if (op.size[loop] > 1 && !std::ranges::all_of(op.operands.items, continues)) {
      if (!shared || op.size[Loop::depth] > 1 || op.size[Loop::kernel_depth] > 1 ||
          op.slides[0] != Slide{})
        return std::nullopt;
      op.size[Loop::depth] = op.slides[0].size = std::exchange(op.size[loop], 1);
      for (Access<Box>& access : op.operands.items)
        access.strides[Loop::depth] = access.strides[loop];
    }
    if (!shared && op.has_bias) return std::nullopt;
    for (Access<Box>& access : op.operands.items)
      access.strides[loop] = sample_stride(access.tensor) / op.size[loop];
    op.size[loop] *= batch_;
    return op;
  }

  // Recognises attention: a GEMM that makes scores for each head, vector operations on those, and a
  // GEMM that multiplies them with the values. Gives how many operations from `first` on that is,
  // or zero.
  std::size_t attention_length(std::size_t first) const {
    const auto* scores = std::get_if<MatrixOp>(&source_.ops[first].work);
    if (scores == nullptr || sample_stride(scores->operands[Operand::weight].tensor) == 0) return 0;
    const Count heads = scores->size[Loop::group];
    for (std::size_t index = first + 1; index < source_.ops.size() && heads > 1; ++index) {
      const TensorId passed = source_.ops[index - 1].output();
      bool by_head =
          uses_[passed] == 1 && std::ranges::count(source_.ops[index].inputs(), passed) == 1;
      for (Op op : {source_.ops[index - 1], source_.ops[index]}) {
        for_each_access(op, [&](auto& access, Count stride) {
          if (access.tensor == passed)
            by_head = by_head && access.offset == 0 && stride * heads == sample_stride(passed);
        });
      }
      if (!by_head) return 0;
      if (const auto* matrix = std::get_if<MatrixOp>(&source_.ops[index].work)) {
        return matrix->size[Loop::group] == heads &&
                       matrix->operands[Operand::input].tensor == passed
                   ? index - first + 1
                   : 0;
      }
      const auto& vector = std::get<VectorOp>(source_.ops[index].work);
      const auto splits = [](const VectorOp::Input& input) {
        return input.maps[0].kind == IndexMap::Kind::same ||
               input.maps[0].kind == IndexMap::Kind::broadcast;
      };
      if (vector.size[0] != heads || !std::ranges::all_of(vector.inputs, splits)) return 0;
    }
    return 0;
  }

  static Count heads_of(std::span<const Op> chain) {
    return std::get<MatrixOp>(chain[0].work).size[Loop::group];
  }

  // How many heads have scores that fit on chip together; 0 if splitting them would gain nothing.
  Count heads_together(std::span<const Op> chain) const {
    const Count heads = heads_of(chain);
    const Formats& formats = experiment_.precision.formats;
    const Count head_bytes =
        bytes_of(sample_stride(chain[0].output()) / heads, precision_bits[formats.output.storage]);
    // The softmax's input and output each take at most a third of the scratchpad, which leaves
    // room for the queries. One head may take more.
    const Count room =
        experiment_.machine.scratchpads.of(Operand::input).bytes.value_or(3 * heads * head_bytes);
    const bool fits = experiment_.mapping.keep_on_chip && head_bytes < room;
    const Count together =
        fits ? ceil_div(heads, ceil_div(heads, std::max<Count>(1, room / 3 / head_bytes))) : heads;
    return together == heads && (batch_ == 1 || !fits) ? 0 : together;
  }

  void add_by_heads(std::span<const Op> chain, Count together) {
    const Count heads = heads_of(chain);
    for (Count sample = 0; sample < batch_; ++sample) {
      for (Count head = 0; head < heads; head += together)
        add_heads(chain, sample, head, std::min(together, heads - head));
    }
  }

  void add_heads(std::span<const Op> chain, Count sample, Count first, Count count) {
    std::map<TensorId, TensorId> passed;
    for (const Op& whole : chain) {
      Op op = for_sample(whole, sample);
      auto* vector = std::get_if<VectorOp>(&op.work);
      const Count heads = std::exchange(
          vector ? vector->size[0] : std::get<MatrixOp>(op.work).size[Loop::group], count);
      for (std::size_t i = 0; vector != nullptr && i < vector->inputs.size(); ++i) {
        IndexMap& map = vector->inputs[i].maps[0];
        if (map.kind == IndexMap::Kind::same) map.size = count;
      }
      if (&whole != &chain.back()) {
        Tensor part = source_.tensors[op.output()];
        part.shape = {part.elements() / heads * count / part.shape.back(), part.shape.back()};
        part.channel_axis = -1;
        passed[op.output()] = static_cast<TensorId>(lowered_.tensors.size());
        lowered_.tensors.push_back(std::move(part));
      }
      for_each_access(op, [&](auto& access, Count stride) {
        const auto part = passed.find(access.tensor);
        access.offset = part == passed.end() ? access.offset + first * stride : 0;
        if (part != passed.end()) access.tensor = part->second;
      });
      add(std::move(op));
    }
  }

  void add(Op op) { lowered_.ops.push_back(std::move(op)); }

  const Network& source_;
  const Experiment& experiment_;
  const Count batch_;
  // Whether attention's scores can stay on chip. Training saves them in DRAM, and several cores
  // pass them to each other through it.
  const bool keeps_scores_ = experiment_.mode == Mode::inference && experiment_.machine.cores == 1;
  std::vector<int> uses_;
  Network lowered_;
};

}  // namespace

Network with_batch(const Network& network, const Experiment& experiment) {
  return Batcher(network, experiment).run();
}

}  // namespace systolab
