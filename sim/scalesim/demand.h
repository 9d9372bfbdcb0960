// The addresses at the array's edges in each stall-free cycle of a layer, which SCALE-Sim
// calls its demand matrices.
#pragma once

#include "models/dataflow/laws.h"
#include "models/dataflow/systolic/systolic_model.h"
#include "sim/scalesim/config.h"
#include "sim/workload/topology.h"

namespace systolab::scalesim {

// An operand's use of a memory: its first and last cycle, and the words in all.
struct Accesses {
  Count start = 0, stop = 0, words = 0;
};

class Demand {
 public:
  // Of a depthwise layer, this is one channel.
  Demand(const Config& config, const TopologyLayer& layer);

  const TopologyLayer& layer() const { return layer_; }
  const GemmShape& shape() const { return shape_; }  // without the weights that sparsity drops
  Count dense_macs() const { return shape_[Dim::m] * dense_k_ * shape_[Dim::n]; }
  const ArrayConfig& array() const { return array_; }
  const SystolicFlow& flow() const { return flow_; }
  FoldLaws laws() const { return {dataflow_, array_}; }
  Count fold_length() const { return laws().length(shape_[flow_.time]); }
  Count cycles() const { return laws().folds(shape_) * fold_length(); }
  Count lanes(Operand operand) const { return operand == flow_.left ? array_.rows : array_.cols; }

  // One for each lane: -1 for none, and for padding.
  void addresses(Operand operand, Count cycle, std::vector<Count>& row) const;
  // SCALE-Sim numbers its reads from 1, and its writes from 0.
  static Count label(Operand operand, Count cycle) {
    return cycle + (operand == Operand::output ? 0 : 1);
  }
  Accesses accesses(Operand operand) const;

 private:
  // When in a fold an operand's words cross their edge, and which way through its matrix they go.
  struct Stream {
    Count start, words;
    bool skewed;
    Dim along, across;  // words along `rows` go bottom row first
  };
  Stream stream_of(Operand operand) const;
  Count address(Operand operand, const GemmShape& at) const;

  TopologyLayer layer_;
  ArrayConfig array_;
  Dataflow dataflow_;
  const SystolicFlow& flow_;
  PerOperand<Count> offsets_;
  Count output_height_, output_width_, dense_k_;
  GemmShape shape_;
};

}  // namespace systolab::scalesim
