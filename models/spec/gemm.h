// The dimensions and the operands of a matrix multiplication.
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

enum class Operand : std::uint8_t { input, weight, output };
template <class T>
using PerOperand = EnumArray<Operand, T, 3>;
inline constexpr std::array all_operands{Operand::input, Operand::weight, Operand::output};
inline constexpr PerOperand<std::string_view> operand_names{{"input", "weight", "output"}};

// The one dimension that does not index an operand: going along it reuses the operand.
inline constexpr PerOperand<Dim> reuse_dim{{Dim::n, Dim::m, Dim::k}};

// The dimension of an operand's matrix that is not `dim`.
constexpr Dim other_dim(Operand operand, Dim dim) {
  return static_cast<Dim>(3 - static_cast<int>(reuse_dim[operand]) - static_cast<int>(dim));
}

// A dataflow is a way to lay a GEMM on an array, such as weight stationary. It is known by the
// model that describes it: see models/dataflow/array_model.h.
class ArrayModel;
using Dataflow = const ArrayModel*;

}  // namespace systolab
