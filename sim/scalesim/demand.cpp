#include "sim/scalesim/demand.h"

namespace systolab::scalesim {

Demand::Demand(const Config& config, const TopologyLayer& layer)
    : layer_(layer),
      dataflow_(config.dataflow),
      flow_(*systolic_flow(dataflow_)),
      offsets_(config.offsets),
      output_height_(layer.height.outputs()),
      output_width_(layer.width.outputs()) {
  array_.rows = config.rows;
  array_.cols = config.cols;
  array_.overlap_folds = false;
  array_.drain = Drain::direct;
  if (std::exchange(layer_.depthwise, false)) layer_.channels = 1;
  if (!config.sparsity) layer_.kept = layer_.block = 1;
  double macs = 1;
  for (const Count size : {layer.batch, output_height_, output_width_, layer.height.kernel,
                           layer.width.kernel, layer_.channels, layer.filters})
    macs *= static_cast<double>(size);
  if (macs > 0x1p56) layer.name.fail("{:.3g} MACs are past the limit of 2^56 a layer", macs);
  dense_k_ = layer.height.kernel * layer.width.kernel * layer_.channels;
  shape_ = {{layer.batch * output_height_ * output_width_,
             dense_k_ / layer_.block * layer_.kept + std::min(dense_k_ % layer_.block, layer_.kept),
             layer.filters}};
}

Demand::Stream Demand::stream_of(Operand operand) const {
  const Count time = shape_[flow_.time];
  const Count rows = array_.rows;
  if (operand == flow_.left) return {laws().fold.preload, time, true, flow_.time, flow_.rows};
  if (flow_.outputs_stay()) {
    if (operand == flow_.top) return {0, time, true, flow_.time, flow_.cols};
    return {time - 1, rows, true, flow_.rows, flow_.cols};
  }
  if (operand == flow_.top) return {0, rows, false, flow_.rows, flow_.cols};
  return {2 * rows - 1, time, true, flow_.time, flow_.cols};
}

Count Demand::address(Operand operand, const GemmShape& at) const {
  const auto [m, kept_k, n] = at.items;
  if (operand == Operand::output) return offsets_[operand] + m * layer_.filters + n;
  // The weights that stay are the first of each block.
  const Count k = kept_k / layer_.kept * layer_.block + kept_k % layer_.kept;
  if (operand == Operand::weight) return offsets_[operand] + n * dense_k_ + k;
  const auto& [height, width] = std::tie(layer_.height, layer_.width);
  const Count tap = k / layer_.channels;
  const Count line = m / output_width_;
  const Count y = line % output_height_ * height.stride + tap / width.kernel;
  const Count x = m % output_width_ * width.stride + tap % width.kernel;
  if (y >= height.input || x >= width.input) return -1;
  const Count pixel = (line / output_height_ * height.input + y) * width.input + x;
  return offsets_[operand] + pixel * layer_.channels + k % layer_.channels;
}

void Demand::addresses(Operand operand, Count cycle, std::vector<Count>& row) const {
  const Stream stream = stream_of(operand);
  const FoldLaws own = laws();
  const Count length = own.length(own.words(shape_));
  const Count first_word = cycle % length - stream.start;
  const GemmShape origin = own.origin(shape_, cycle / length);
  row.assign(lanes(operand), -1);
  for (Count lane = 0;
       lane < std::min(lanes(operand), shape_[stream.across] - origin[stream.across]); ++lane) {
    const Count word = first_word - (stream.skewed ? lane : 0);
    if (word < 0 || word >= stream.words) continue;
    GemmShape at = origin;
    at[stream.across] += lane;
    at[stream.along] += stream.along == flow_.rows ? stream.words - 1 - word : word;
    if (at[stream.along] < shape_[stream.along]) row[lane] = address(operand, at);
  }
}

Accesses Demand::accesses(Operand operand) const {
  const Stream stream = stream_of(operand);
  const Count window = stream.words + (stream.skewed ? lanes(operand) - 1 : 0);
  std::vector<Count> row;
  // The first or the last cycle with an address, of those in which each fold may have one.
  const auto search = [&](Count index, Count step) {
    for (;; index += step) {
      const Count cycle = index / window * fold_length() + stream.start + index % window;
      addresses(operand, cycle, row);
      if (std::ranges::max(row) >= 0) return label(operand, cycle);
    }
  };
  Count words = laws().activity(shape_, false).edge[operand];
  // Under ws, a sparse array reads whole blocks of inputs and selects from them.
  if (operand == Operand::input && flow_.stationary == Operand::weight)
    words = words / layer_.kept * layer_.block + words % layer_.kept * layer_.block / layer_.kept;
  return {search(0, 1), search(laws().folds(shape_) * window - 1, -1), words};
}

}  // namespace systolab::scalesim
