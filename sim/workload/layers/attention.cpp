#include "sim/workload/layers/attention.h"

#include "sim/workload/layers/elementwise.h"
#include "sim/workload/layers/reduction.h"

namespace systolab {
namespace {

// The array takes each KV head's queries as the rows of one GEMM: (token, query head of the group).
void multiply_by_head(Builder& builder, const View& left, const View& right, const View& result,
                      std::optional<float> multiplier) {
  MatrixOp op;
  op.size[Loop::group] = left.shape[0];
  op.size[Loop::outer_m] = left.shape[1];
  op.size[Loop::width] = op.slides[2].size = left.shape[2];
  op.size[Loop::channel] = left.shape[3];
  op.size[Loop::filter] = result.shape[3];
  const auto bind = [&](Operand operand, const View& view, const std::vector<Loop>& loops) {
    op.operands[operand] = {view.tensor, view.offset, {}};
    for (std::size_t axis = 0; axis < loops.size(); ++axis)
      op.operands[operand].strides[loops[axis]] = view.strides[axis];
  };
  bind(Operand::input, left, {Loop::group, Loop::outer_m, Loop::width, Loop::channel});
  bind(Operand::weight, right, {Loop::group, Loop::channel, Loop::filter});
  bind(Operand::output, result, {Loop::group, Loop::outer_m, Loop::width, Loop::filter});
  op.multiplier = multiplier;
  builder.add(std::move(op));
}

View causal_mask(Builder& builder, Count tokens, Count context) {
  return builder.constant("causal mask", {tokens, 1, context}, [=] {
    std::vector<double> mask(tokens * context);
    for (Count token = 0; token < tokens; ++token)
      std::fill_n(mask.begin() + token * context, context - tokens + token + 1, 1);
    return mask;
  });
}

}  // namespace

View attention(Builder& builder, const View& queries, const View& memory, const Attention& layer) {
  if (layer.heads % layer.kv_heads != 0) {
    throw InputError("{} KV heads do not divide {} heads; use a number that does", layer.kv_heads,
                     layer.heads);
  }
  const Layer whole = builder.layer();
  const auto begin = [&](const std::string& part, const std::string& type) {
    builder.begin_layer(whole.name + "." + part, type, whole.origin);
  };
  const auto project = [&](const std::string& part, const View& input, Count outputs,
                           const std::optional<View>& into) {
    const auto [weights, epilogue] = layer.projection(part, input.shape[1], outputs);
    return matmul(builder, input, weights, epilogue, into);
  };
  const Count tokens = queries.shape[0];
  const Count context = layer.cached + memory.shape[0];
  const Count size = layer.head_size;
  const Count sharing = layer.heads / layer.kv_heads;
  const auto by_head = [&](const View& rows) {
    return permute(dense_view(rows.tensor, {tokens, layer.kv_heads, sharing, size}), {1, 0, 2, 3});
  };

  begin("q", "gemm");
  const View q = project("q", queries, layer.heads * size, std::nullopt);
  const auto cache = [&](const std::string& part) {
    begin(part, "gemm");
    const Shape shape{context, layer.kv_heads * size};
    const View all = layer.cached > 0 ? builder.input(whole.name + "." + part + "_cache", shape)
                                      : builder.activation(shape);
    builder.tensor(all).precision = layer.kv_precision;
    if (layer.keeps_cache)
      builder.network.outputs.push_back({whole.name + "." + part + "_cache", all, {}});
    const View added = slice(all, 0, layer.cached, memory.shape[0]);
    builder.layer().output = added.shape;
    project(part, memory, shape[1], added);
    return dense_view(all.tensor, {context, layer.kv_heads, size});
  };
  const View k = cache("k");
  const View v = cache("v");

  begin("scores", "batched_gemm");
  View scores = builder.activation({layer.kv_heads, tokens, sharing, context});
  multiply_by_head(builder, by_head(q), permute(k, {1, 2, 0}), scores,
                   1 / std::sqrt(static_cast<float>(size)));
  begin("softmax", "softmax");
  if (layer.causal && tokens > 1) {
    scores = apply(
        builder, "where",
        {causal_mask(builder, tokens, context), scores, -std::numeric_limits<double>::infinity()});
    builder.layer().weights = 0;
  }
  scores = along_rows(builder, scores, Softmax{}, {3});
  begin("context", "batched_gemm");
  const View mixed = builder.activation({tokens, layer.heads * size});
  multiply_by_head(builder, scores, permute(v, {1, 0, 2}), by_head(mixed), std::nullopt);
  begin("out", "gemm");
  return project("out", mixed, queries.shape[1], std::nullopt);
}

}  // namespace systolab
