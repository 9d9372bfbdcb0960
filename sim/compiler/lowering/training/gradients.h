// The gradients of a network's tensors, as the backward pass gathers them.
#pragma once

#include <map>

#include "sim/compiler/graph/graph.h"
#include "sim/workload/layers/vector_op.h"
#include "sim/workload/view.h"

namespace systolab {

// A gradient's elements are numbered as its tensor's are, so a view of one is a view of the other.
class Gradients {
 public:
  explicit Gradients(Graph& graph) : graph_(graph) {}

  // The operations that follow are in the row of this name, which is made when the first comes.
  void set_row(std::string name, std::string type, std::string origin);
  void emit(MatrixOp op);
  void emit(CollectiveOp op) { graph_.ops.push_back({row(), op}); }
  void emit(VectorFunction function, const std::vector<VectorInput>& inputs, const View& output);
  void fill_with_zeros(const View& view);
  View dense(const Shape& shape, bool holds_accumulators = false);

  // Where to compute something for add(), so that it need not be copied.
  View place_for(const View& of);
  // Adds `part` to the gradient of the elements that `of` shows. Those that it repeats get the sum.
  void add(const View& of, View part);
  // The tensors whose sum is the gradient so far, with the view's strides.
  std::vector<View> parts_of(const View& of) const;

 private:
  int row();
  bool covers(const View& view) const;
  TensorId like(TensorId id);
  View sum_over_repeats(const View& of, View part);

  Graph& graph_;
  Layer next_row_;
  std::map<std::string, int> rows_;
  std::map<TensorId, std::vector<TensorId>> whole_;  // parts that are each written once
  std::map<TensorId, TensorId> pieced_;              // the part that slices are added into
  std::optional<TensorId> zero_;
};

// Builds an element-wise function. Its values are numbered from its inputs on.
struct Formula {
  int values;
  Elementwise function;

  int constant(double value);
  int call(std::string_view name, int a, int b = 0, int c = 0);
  int sum(int first, int count);
};

std::vector<VectorInput> aligned_inputs(const std::vector<View>& views);
inline View with_tensor(View view, TensorId tensor) {
  view.tensor = tensor;
  return view;
}

}  // namespace systolab
