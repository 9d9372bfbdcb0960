#include "sim/compiler/lowering/sparsity/weight_matrix.h"

#include <numeric>

#include "sim/input/error.h"
#include "sim/workload/view.h"

namespace systolab {
namespace {

// Marks the largest `share` of the magnitudes. Among equal ones, the earlier are marked.
std::vector<bool> largest(const std::vector<double>& magnitudes, double share) {
  std::vector<Count> order(magnitudes.size());
  std::iota(order.begin(), order.end(), 0);
  const auto end =
      order.begin() + std::llround(std::min(1.0, share) * static_cast<double>(order.size()));
  std::nth_element(order.begin(), end, order.end(), [&](Count a, Count b) {
    return std::pair(magnitudes[b], a) < std::pair(magnitudes[a], b);
  });
  std::vector<bool> kept(order.size());
  std::for_each(order.begin(), end, [&](Count index) { kept[index] = true; });
  return kept;
}

}  // namespace

WeightMatrix::WeightMatrix(const Tensor& tensor, const MatrixOp& op)
    : groups_(op.size[Loop::group]),
      taps_(gemm_shape(op.size)[Dim::k] / op.size[Loop::channel]),
      channels_(op.size[Loop::channel]),
      filters_(op.size[Loop::filter]) {
  const Access<Box>& access = op.operands[Operand::weight];
  View view{0, access.offset, {}, {}};
  for (const Loop loop : weight_loops) {
    view.shape.push_back(op.size[loop]);
    view.strides.push_back(access.strides[loop]);
  }
  values = values_in(view, tensor.values());
  if (std::ranges::any_of(values, [](double value) { return std::isnan(value); }))
    throw InputError("{}: some of these weights are not numbers", tensor.name);
  if (tensor.quantisation) zero_points_ = tensor.quantisation->zeros;
}

double WeightMatrix::zero_at(Count index) const {
  return zero_points_[zero_points_.size() == 1
                          ? 0
                          : index / (taps_ * channels_ * filters_) * filters_ + index % filters_];
}

std::optional<Count> WeightMatrix::compact(SparseWeights& sparse) {
  const auto [kept, block] = sparse.selection.pattern;
  const Count kept_channels = sparse.selection.pattern.kept_of(channels_);
  std::vector<double> compacted(groups_ * taps_ * kept_channels * filters_);
  sparse.indices.resize(compacted.size());
  std::optional<Count> offender;
  std::vector<Count> order;
  for (Count tap = 0; tap < groups_ * taps_; ++tap) {
    for (Count channel = 0; channel < channels_; channel += block) {
      for (Count filter = 0; filter < filters_; ++filter) {
        const auto place = [&](Count index) {
          return (tap * channels_ + channel + index) * filters_ + filter;
        };
        order.resize(std::min(block, channels_ - channel));
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {},
                          [&](Count index) { return std::pair(-magnitude(place(index)), index); });
        if (!offender && std::ssize(order) > kept && magnitude(place(order[kept])) > 0)
          offender = tap / taps_ * filters_ + filter;
        order.resize(std::min(kept, std::ssize(order)));
        std::ranges::sort(order);
        Count at = (tap * kept_channels + channel / block * kept) * filters_ + filter;
        for (const Count index : order) {
          compacted[at] = values[place(index)];
          sparse.indices[std::exchange(at, at + filters_)] = static_cast<std::uint8_t>(index);
        }
      }
    }
  }
  values = std::move(compacted);
  channels_ = kept_channels;
  return offender;
}

Count WeightMatrix::block_of(Count index, const SparseWeights& sparse) const {
  const Count row = index / filters_;
  return (row / channels_ * sparse.channel_blocks + row % channels_ / sparse.block_channels) *
             sparse.filter_blocks +
         index % filters_ / sparse.block_filters;
}

// The mean, since blocks at the edges are smaller.
std::vector<double> WeightMatrix::block_magnitudes(const SparseWeights& sparse) const {
  std::vector<double> sums(groups_ * taps_ * sparse.channel_blocks * sparse.filter_blocks);
  std::vector<double> counts(sums.size());
  for (Count index = 0; index < std::ssize(values); ++index) {
    const Count block = block_of(index, sparse);
    sums[block] += magnitude(index);
    ++counts[block];
  }
  std::ranges::transform(sums, counts, sums.begin(), std::divides{});
  return sums;
}

void WeightMatrix::prune_blocks(const SparseWeights& sparse, double share) {
  const std::vector<bool> kept = largest(block_magnitudes(sparse), share);
  for (Count index = 0; index < std::ssize(values); ++index) {
    if (!kept[block_of(index, sparse)]) values[index] = zero_at(index);
  }
}

void WeightMatrix::prune(double share) {
  std::vector<double> magnitudes(values.size());
  for (Count index = 0; index < std::ssize(values); ++index) magnitudes[index] = magnitude(index);
  const std::vector<bool> kept = largest(magnitudes, share);
  for (Count index = 0; index < std::ssize(values); ++index) {
    if (!kept[index]) values[index] = zero_at(index);
  }
}

void WeightMatrix::find_live_blocks(SparseWeights& sparse) const {
  for (const double mean : block_magnitudes(sparse)) sparse.live.push_back(mean > 0);
  Count live = 0;
  for (Count index = 0; index < std::ssize(values); ++index)
    live += sparse.live[block_of(index, sparse)] ? 1 : 0;
  sparse.live_share = static_cast<double>(live) / static_cast<double>(values.size());
}

Zeros WeightMatrix::zeros(const SparseWeights* sparse) const {
  Zeros counted;
  for (Count index = 0; index < std::ssize(values); ++index) {
    if (sparse == nullptr || sparse->live.empty() || sparse->live[block_of(index, *sparse)])
      counted.add(magnitude(index) == 0);
  }
  return counted;
}

}  // namespace systolab
