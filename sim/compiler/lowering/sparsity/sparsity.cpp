// Zeros in the weights and in the activations (docs/sparsity.md).
#include <map>

#include "sim/compiler/lowering/lower.h"
#include "sim/compiler/lowering/sparsity/weight_matrix.h"

namespace systolab {
namespace {

class Sparsifier {
 public:
  Sparsifier(Graph& graph, const Experiment& experiment)
      : graph_(graph),
        experiment_(experiment),
        settings_(experiment.sparsity),
        stays_dense_(graph.layers.size()) {
    for (const Node& name : settings_.dense_layers)
      stays_dense_[layer_named(graph, name.text, name.where())] = true;
  }

  void run() {
    const std::vector<double> densities = activation_densities();
    for (LoweredOp& op : graph_.ops) {
      auto* matrix = op.gemm();
      if (matrix == nullptr) continue;
      const auto density_of = [&](Operand operand) {
        return densities[matrix->operands[operand].tensor];
      };
      const Layer& layer = graph_.layers[op.layer];
      const bool has_weights =
          graph_.tensors[matrix->operands[Operand::weight].tensor].is_constant();
      graph_.lowerings[op.layer].nonzero_macs =
          layer.density.input.value_or(density_of(Operand::input)) *
          (has_weights ? thin_out(*matrix, op.layer) : density_of(Operand::weight));
    }
  }

 private:
  struct Thinned {
    LoweredMatrixOp op;
    double density;
  };

  int bits_of(int layer, Format Formats::*operand) const {
    return precision_bits[(experiment_.precision.of_layer(graph_.layers[layer].name).*operand)
                              .storage];
  }

  std::vector<double> activation_densities() {
    std::vector<double> densities(graph_.tensors.size(), 1);
    const auto set = [&](TensorId id, double density, int layer) {
      densities[id] = density;
      graph_.tensors[id].packing =
          Zeros(density).packing(settings_.activation_codec, bits_of(layer, &Formats::input));
    };
    for (const LoweredOp& op : graph_.ops) {
      const auto* matrix = op.gemm();
      if ((matrix ? matrix->clamp : std::get<LoweredVectorOp>(op.work).clamp).low == 0)
        set(op.output(), settings_.activation_density, op.layer);
      if (const std::optional<double>& stated = graph_.layers[op.layer].density.input;
          stated && matrix)
        set(matrix->operands[Operand::input].tensor, *stated, op.layer);
    }
    return densities;
  }

  // Gives the density of the weights that reach the array. A recurrent layer's steps share theirs.
  double thin_out(LoweredMatrixOp& op, int layer) {
    Access<Box>& access = op.operands[Operand::weight];
    const auto [known, is_new] =
        done_.try_emplace({access.tensor, access.offset, access.strides,
                           gemm_shape(op.size)[Dim::k], op.size[Loop::filter], layer},
                          Thinned{op, 1});
    Thinned& thinned = known->second;
    if (is_new) thinned.density = thin_out_first(thinned.op, layer);
    access = thinned.op.operands[Operand::weight];
    op.size[Loop::channel] = thinned.op.size[Loop::channel];
    op.sparse = thinned.op.sparse;
    return thinned.density;
  }

  // A layer with fewer channels than the pattern's M stays dense, as first and depthwise layers do.
  std::shared_ptr<SparseWeights> structure_of(const LoweredMatrixOp& op, int layer) const {
    const Count channels = op.size[Loop::channel];
    if (!settings_.shortens_gemms() || stays_dense_[layer] ||
        channels < std::max<Count>(2, settings_.pattern.block))
      return nullptr;
    auto sparse = std::make_shared<SparseWeights>(
        SparseWeights{{settings_.pattern, channels}, channels, op.size[Loop::filter]});
    if (settings_.block_channels > 0) {
      sparse->block_channels = settings_.pattern.kept_of(settings_.block_channels);
      sparse->block_filters = settings_.block_filters;
      sparse->channel_blocks = ceil_div(channels, settings_.block_channels);
      sparse->filter_blocks = ceil_div(op.size[Loop::filter], settings_.block_filters);
      sparse->live_share = graph_.layers[layer].density.blocks.value_or(settings_.block_density);
    }
    return sparse;
  }

  double thin_out_first(LoweredMatrixOp& op, int index) {
    const Layer& layer = graph_.layers[index];
    LoweredTensor tensor = graph_.tensors[op.operands[Operand::weight].tensor];
    const std::shared_ptr<SparseWeights> sparse = structure_of(op, index);
    const bool has_blocks = sparse && settings_.block_channels > 0;
    const bool prunes = settings_.prune && !stays_dense_[index];
    const Pattern pattern = sparse ? sparse->selection.pattern : Pattern{};
    if (sparse) graph_.lowerings[index].pattern = pattern;
    const Count kept = pattern.kept_of(op.size[Loop::channel]);
    // The stated density is of all weights, and this of those that the pattern keeps.
    const double density = std::min(
        1.0, layer.density.weight.value_or(stays_dense_[index] ? 1 : settings_.weight_density) *
                 static_cast<double>(op.size[Loop::channel]) / static_cast<double>(kept));

    Zeros zeros(sparse && sparse->live_share > 0 ? std::min(1.0, density / sparse->live_share)
                                                 : density);
    const bool needs_values = sparse || prunes || settings_.weight_codec != Codec::none ||
                              experiment_.machine.array.zero_gating;
    if (tensor.values && needs_values) {
      const auto weights = std::make_shared<WeightMatrix>(tensor, op);
      if (const auto filter = pattern.is_sparse() ? weights->compact(*sparse) : std::nullopt;
          filter && !prunes) {
        throw InputError(
            "{}: the weights of filter {} break the pattern {}:{}; add `sparsity.prune: true` to "
            "keep the largest, or name `{}` in sparsity.dense_layers",
            layer.origin, *filter, pattern.kept, pattern.block, layer.name);
      }
      if (prunes && has_blocks) weights->prune_blocks(*sparse, sparse->live_share);
      if (prunes && density < 1) weights->prune(density);
      if (has_blocks) weights->find_live_blocks(*sparse);
      zeros = weights->zeros(sparse.get());
      if (sparse || prunes) tensor.values = [weights] { return weights->values; };
    }
    tensor.packing = packing_of(
        zeros, sparse.get(),
        tensor.precision ? precision_bits[*tensor.precision] : bits_of(index, &Formats::weight));
    op.size[Loop::channel] = kept;
    op.sparse = sparse;
    if (sparse || (prunes && tensor.values)) {
      give_own_weights(op, std::move(tensor));
    } else {
      graph_.tensors[op.operands[Operand::weight].tensor].packing = tensor.packing;
    }
    return zeros.density();
  }

  // Only live blocks are sent, with a bit for each block, and an index with each value.
  Packing packing_of(const Zeros& zeros, const SparseWeights* sparse, int bits) const {
    const int index_bits = sparse ? sparse->selection.pattern.index_bits() : 0;
    Packing packing = zeros.packing(settings_.weight_codec, bits + index_bits);
    if (sparse == nullptr) return packing;
    packing.index_bits = index_bits;
    packing.metadata_bits =
        (packing.metadata_bits + packing.values * index_bits) * sparse->live_share;
    packing.values *= sparse->live_share;
    if (settings_.block_channels > 0)
      packing.metadata_bits +=
          1 / static_cast<double>(sparse->block_channels * sparse->block_filters);
    return packing;
  }

  void give_own_weights(LoweredMatrixOp& op, LoweredTensor tensor) {
    Access<Box>& access = op.operands[Operand::weight] = {};
    Count stride = 1;
    for (auto loop = weight_loops.rbegin(); loop != weight_loops.rend(); ++loop)
      access.strides[*loop] = std::exchange(stride, stride * op.size[*loop]);
    tensor.shape = {stride / op.size[Loop::filter], op.size[Loop::filter]};
    tensor.channel_axis = -1;
    access.tensor = graph_.add(std::move(tensor));
  }

  Graph& graph_;
  const Experiment& experiment_;
  const SparsitySettings& settings_;
  std::vector<bool> stays_dense_;
  std::map<std::tuple<TensorId, Count, Box, Count, Count, int>, Thinned> done_;
};

}  // namespace

void apply_sparsity(Graph& graph, const Experiment& experiment) {
  const SparsitySettings& settings = experiment.sparsity;
  const bool compresses =
      settings.weight_codec != Codec::none || settings.activation_codec != Codec::none;
  if (settings.shortens_gemms() || settings.prune || compresses ||
      experiment.machine.array.zero_gating || !settings.dense_layers.empty())
    Sparsifier(graph, experiment).run();
}

}  // namespace systolab
