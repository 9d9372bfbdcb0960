// Zeros in the weights and in the activations (docs/sparsity.md).
#include <map>

#include "sim/compiler/lowering/lower.h"
#include "sim/compiler/lowering/weight_matrix.h"

namespace systolab {
namespace {

class Sparsifier {
 public:
  Sparsifier(Network& network, const Experiment& experiment)
      : network_(network),
        experiment_(experiment),
        settings_(experiment.sparsity),
        stays_dense_(network.layers.size()) {
    for (const Node& name : settings_.dense_layers)
      stays_dense_[layer_named(network, name.text, name.where())] = true;
  }

  void run() {
    const std::vector<double> densities = activation_densities();
    for (Op& op : network_.ops) {
      auto* matrix = std::get_if<MatrixOp>(&op.work);
      if (matrix == nullptr) continue;
      const auto density_of = [&](Operand operand) {
        return densities[matrix->operands[operand].tensor];
      };
      Layer& layer = network_.layers[op.layer];
      const bool has_weights =
          network_.tensors[matrix->operands[Operand::weight].tensor].is_constant();
      layer.live_macs = layer.density.input.value_or(density_of(Operand::input)) *
                        (has_weights ? thin_out(*matrix, op.layer) : density_of(Operand::weight));
    }
  }

 private:
  struct Thinned {
    MatrixOp op;
    double density;
  };

  int bits_of(int layer, Format Formats::*operand) const {
    return precision_bits[(experiment_.precision.of_layer(network_.layers[layer].name).*operand)
                              .storage];
  }

  std::vector<double> activation_densities() {
    std::vector<double> densities(network_.tensors.size(), 1);
    const auto set = [&](TensorId id, double density, int layer) {
      densities[id] = density;
      network_.tensors[id].packing =
          Zeros(density).packing(settings_.activation_codec, bits_of(layer, &Formats::input));
    };
    for (const Op& op : network_.ops) {
      const auto* matrix = std::get_if<MatrixOp>(&op.work);
      if ((matrix ? matrix->clamp : std::get<VectorOp>(op.work).clamp).low == 0)
        set(op.output(), settings_.activation_density, op.layer);
      if (const std::optional<double>& stated = network_.layers[op.layer].density.input;
          stated && matrix)
        set(matrix->operands[Operand::input].tensor, *stated, op.layer);
    }
    return densities;
  }

  // Gives the density of the weights that reach the array. A recurrent layer's steps share theirs.
  double thin_out(MatrixOp& op, int layer) {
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
  std::shared_ptr<SparseWeights> structure_of(const MatrixOp& op, int layer) const {
    const Count channels = op.size[Loop::channel];
    if (!settings_.shortens_gemms() || stays_dense_[layer] ||
        channels < std::max<Count>(2, settings_.pattern.block))
      return nullptr;
    auto sparse = std::make_shared<SparseWeights>(
        SparseWeights{settings_.pattern, channels, channels, op.size[Loop::filter]});
    if (settings_.block_channels > 0) {
      sparse->block_channels = settings_.pattern.kept_of(settings_.block_channels);
      sparse->block_filters = settings_.block_filters;
      sparse->channel_blocks = ceil_div(channels, settings_.block_channels);
      sparse->filter_blocks = ceil_div(op.size[Loop::filter], settings_.block_filters);
      sparse->live_share = network_.layers[layer].density.blocks.value_or(settings_.block_density);
    }
    return sparse;
  }

  double thin_out_first(MatrixOp& op, int index) {
    Layer& layer = network_.layers[index];
    Tensor tensor = network_.tensors[op.operands[Operand::weight].tensor];
    const std::shared_ptr<SparseWeights> sparse = structure_of(op, index);
    const bool has_blocks = sparse && settings_.block_channels > 0;
    const bool prunes = settings_.prune && !stays_dense_[index];
    if (sparse) layer.pattern = sparse->pattern;
    const Count kept = sparse ? sparse->pattern.kept_of(sparse->channels) : op.size[Loop::channel];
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
      if (const auto filter =
              sparse && sparse->pattern.is_sparse() ? weights->compact(*sparse) : std::nullopt;
          filter && !prunes) {
        throw InputError(
            "{}: the weights of filter {} break the pattern {}:{}; add `sparsity.prune: true` to "
            "keep the largest, or name `{}` in sparsity.dense_layers",
            layer.origin, *filter, sparse->pattern.kept, sparse->pattern.block, layer.name);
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
      network_.tensors[op.operands[Operand::weight].tensor].packing = tensor.packing;
    }
    return zeros.density();
  }

  // Only live blocks are sent, with a bit for each block, and an index with each value.
  Packing packing_of(const Zeros& zeros, const SparseWeights* sparse, int bits) const {
    const int index_bits = sparse ? sparse->pattern.index_bits() : 0;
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

  void give_own_weights(MatrixOp& op, Tensor tensor) {
    Access<Box>& access = op.operands[Operand::weight] = {};
    Count stride = 1;
    for (auto loop = weight_loops.rbegin(); loop != weight_loops.rend(); ++loop)
      access.strides[*loop] = std::exchange(stride, stride * op.size[*loop]);
    tensor.shape = {stride / op.size[Loop::filter], op.size[Loop::filter]};
    tensor.channel_axis = -1;
    access.tensor = network_.add(std::move(tensor));
  }

  Network& network_;
  const Experiment& experiment_;
  const SparsitySettings& settings_;
  std::vector<bool> stays_dense_;
  std::map<std::tuple<TensorId, Count, Box, Count, Count, int>, Thinned> done_;
};

}  // namespace

void apply_sparsity(Network& network, const Experiment& experiment) {
  const SparsitySettings& settings = experiment.sparsity;
  const bool compresses =
      settings.weight_codec != Codec::none || settings.activation_codec != Codec::none;
  if (settings.shortens_gemms() || settings.prune || compresses ||
      experiment.machine.array.zero_gating || !settings.dense_layers.empty())
    Sparsifier(network, experiment).run();
}

}  // namespace systolab
