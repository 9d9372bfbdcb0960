// The three dataflows, each described once. The mapper, the laws and both array levels read this.
#pragma once

#include <string_view>

#include "models/spec/count.h"

namespace systolab {

// A GEMM multiplies inputs (m x k) by weights (k x n).
enum class Dim : std::uint8_t { m, k, n };
template <class T>
using PerDim = EnumArray<Dim, T, 3>;
using GemmShape = PerDim<Count>;
inline constexpr std::array all_dims{Dim::m, Dim::k, Dim::n};
inline constexpr PerDim<std::string_view> dim_names{{"m", "k", "n"}};

// Each operand has a scratchpad of its own, so this also names the scratchpads.
enum class Operand : std::uint8_t { input, weight, output };
template <class T>
using PerOperand = EnumArray<Operand, T, 3>;
inline constexpr std::array all_operands{Operand::input, Operand::weight, Operand::output};
inline constexpr PerOperand<std::string_view> operand_names{{"input", "weight", "output"}};

// The one dimension that does not index an operand: going along it reuses the operand.
inline constexpr PerOperand<Dim> reuse_dim{{Dim::n, Dim::m, Dim::k}};

enum class Dataflow : std::uint8_t { ws, os, is };
inline constexpr std::array all_dataflows{Dataflow::ws, Dataflow::os, Dataflow::is};

struct DataflowSpec {
  std::string_view name;
  Dim rows, cols, time;
  Operand left, top;  // what enters at each edge; outputs always leave at the bottom
  Operand stationary;

  // Otherwise the top operand is loaded ahead of each fold and stays in the PEs.
  constexpr bool outputs_stay() const { return stationary == Operand::output; }
};

inline constexpr EnumArray<Dataflow, DataflowSpec, 3> dataflow_specs{{{
    {"ws", Dim::k, Dim::n, Dim::m, Operand::input, Operand::weight, Operand::weight},
    {"os", Dim::m, Dim::n, Dim::k, Operand::input, Operand::weight, Operand::output},
    {"is", Dim::k, Dim::m, Dim::n, Operand::weight, Operand::input, Operand::input},
}}};

}  // namespace systolab
