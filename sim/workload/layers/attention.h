// Multi-head, grouped-query and cross attention.
#pragma once

#include "sim/workload/layers/matrix.h"

namespace systolab {

struct Attention {
  Count heads = 1, kv_heads = 1, head_size = 1;
  bool causal = false;
  Count cached = 0;  // tokens whose keys and values the KV cache holds already
  bool keeps_cache = false;
  std::optional<Precision> kv_precision;

  // Makes the weights (inputs, outputs) and the bias of the projection "q", "k", "v" or "out".
  std::function<std::pair<View, Epilogue>(const std::string& part, Count inputs, Count outputs)>
      projection;
};

// `queries` and `memory` are (tokens, features), and are the same for self-attention. The current
// layer becomes seven: the projections, the scores, the softmax and the context.
View attention(Builder& builder, const View& queries, const View& memory, const Attention& layer);

}  // namespace systolab
