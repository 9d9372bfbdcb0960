#include "models/array/useful_work.h"

namespace systolab {
namespace {

// Of the inputs that enter for one group's GEMM.
struct Inputs {
  Count padding = 0;
  Count unselected = 0;  // under N:M, whole blocks of M enter, and the PEs select N of them
};

// A part of a sparse tile has some of the tile's rows of K, and is given their share of its inputs.
Inputs inputs_of(const Compute& compute, const GemmShape& gemm, Count tile_padding) {
  if (!compute.sparse) return {tile_padding};
  const auto share = [&](Count count) {
    return static_cast<Count>(static_cast<__int128>(count) * gemm[Dim::k] /
                              (compute.input.taps() * compute.sparse->channels));
  };
  const Count entering = gemm[Dim::m] * share(compute.input.columns());
  return {std::min(share(tile_padding), entering), entering - gemm[Dim::m] * gemm[Dim::k]};
}

}  // namespace

void count_useful_work(const Compute& compute, const FoldLaws& laws, const MemoryContents& memories,
                       ArrayCounters& counts) {
  const Count padding =
      compute.input.rows() * compute.input.columns() - compute.input.stored_elements();
  compute.for_each_shape([&](const GemmShape& gemm, Count gemms, Count packed) {
    // An operand enters once for each fold along the dimension that reuses it.
    const auto passes = [&](Operand operand) {
      return laws.folds_along(reuse_dim[operand], gemm[reuse_dim[operand]]);
    };
    const GemmShape group{{gemm[Dim::m], gemm[Dim::k] / packed, gemm[Dim::n] / packed}};
    const Count macs = gemms * packed * group[Dim::m] * group[Dim::k] * group[Dim::n];
    counts.macs += macs;
    counts.occupied_pes += macs / laws.words(group);
    counts.edge_zeros[Operand::weight] +=
        gemms * (packed - 1) * gemm[Dim::k] * group[Dim::n] * passes(Operand::weight);
    const Inputs inputs = inputs_of(compute, group, padding);
    counts.edge[Operand::input] += inputs.unselected * passes(Operand::input);
    counts.edge_zeros[Operand::input] += gemms * packed * inputs.padding * passes(Operand::input);
  });
  if (!laws.array.zero_gating || !memories.has_values()) return;
  for (Count index = 0; index < TileGemm::count(compute, 1); ++index)
    counts.gated_macs += TileGemm::at(compute, 1, index).zero_macs(memories);
}

}  // namespace systolab
