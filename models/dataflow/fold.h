// One fold, as a clocked array sees it.
#pragma once

#include <functional>
#include <optional>

#include "models/dataflow/operand_copy.h"

namespace systolab {

// A GEMM's folds go along K first, then along M, and then along N.
inline constexpr std::array fold_order{Dim::k, Dim::m, Dim::n};

// What the folds of one GEMM of a Compute share.
struct RunningGemm {
  TileGemm gemm;
  GemmShape shape;
  GemmShape largest_fold;
  Count number;  // among the Compute's GEMMs
  bool is_last;  // of those
  Counters& counters;
  const std::function<void(Milestone)>& report;
  std::optional<OperandCopy> copy;  // at the register level, once its first fold has started
};

class Fold {
 public:
  Fold(std::shared_ptr<RunningGemm> whole, const GemmShape& origin);

  GemmShape first;  // where it lies in its GEMM
  GemmShape size;   // at the GEMM's far edges, that is less than the array has lanes for

  // The indices count from the fold's own start.
  Word input(Count m, Count k) const { return copy().at(Operand::input, index_of(m, k, 0)); }
  Word weight(Count k, Count n) const { return copy().at(Operand::weight, index_of(0, k, n)); }
  // A sum leaves the array, and is added to its output.
  void add_output(Count m, Count n, Word sum);
  // What a PE does, in the layer's number formats: sum + input x weight.
  Word multiply_add(Word sum, Word input, Word weight) const {
    return copy().arithmetic().mac(sum, input, weight, whole_->counters.overflows);
  }

  ArrayCounters& counters() const { return whole_->counters.array; }
  // The array has read this fold's last input, or its last weight, in this cycle.
  void release(Operand operand) const;
  // Its last sum has left in this cycle.
  void finish();

  // The rest is for the simulator, and for arrays that move whole words at a time.
  RunningGemm& whole() const { return *whole_; }
  OperandCopy& copy() const { return *whole_->copy; }
  const Compute& compute() const { return whole_->gemm.compute; }
  // Whether its outputs hold partial sums already, which then have to be read.
  bool adds_to_sums() const { return compute().accumulate || first[Dim::k] > 0; }
  bool is_finished() const { return is_finished_; }
  // The fold after it in its GEMM, if there is one.
  std::optional<Fold> next() const;

 private:
  GemmShape index_of(Count m, Count k, Count n) const {
    return {{first[Dim::m] + m, first[Dim::k] + k, first[Dim::n] + n}};
  }

  std::shared_ptr<RunningGemm> whole_;
  bool ends_gemm_;
  bool is_finished_ = false;
};

}  // namespace systolab
