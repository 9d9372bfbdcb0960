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
  // The GEMM's first fold.
  explicit Fold(std::shared_ptr<RunningGemm> whole);

  GemmShape first;  // where it lies in its GEMM
  GemmShape size;   // at the GEMM's far edges, that is less than the array has lanes for

  // A Word is the bits of a number in the layer's format, which may be a float or fixed point. So
  // do all arithmetic with multiply_add() and add(). A Word of 0 is zero in every format. The
  // indices count from the fold's own start, and must be less than its size.
  Word input(Count m, Count k) const { return copy().at(Operand::input, index_of(m, k, 0)); }
  Word weight(Count k, Count n) const { return copy().at(Operand::weight, index_of(0, k, n)); }
  // A sum leaves the array, and is added to its output.
  void add_output(Count m, Count n, Word sum);
  // What a PE does: sum + input x weight.
  Word multiply_add(Word sum, Word input, Word weight) const {
    return arithmetic().mac(sum, input, weight, whole_->counters.overflows);
  }
  // Of two sums, as an adder tree has them.
  Word add(Word a, Word b) const {
    arithmetic().add_to(&a, &b, 1, whole_->counters.overflows);
    return a;
  }

  // Add to `edge`, `pe_writes`, `skew_writes` and `hops`: see ArrayModel::activity().
  ArrayCounters& counters() const { return whole_->counters.array; }
  // Call it once for the inputs and once for the weights, when the array has no more need of their
  // slot. For the stationary operand that is the last cycle of the preload, even if the fold fills
  // only some rows. For one that streams, it is the cycle of its last word.
  void release(Operand operand);
  // Call it once, in the fold's last cycle.
  void finish();

  // The rest is for the simulator, and for arrays that move whole words at a time.
  RunningGemm& whole() const { return *whole_; }
  OperandCopy& copy() const { return *whole_->copy; }
  const Compute& compute() const { return whole_->gemm.compute; }
  // Whether its outputs hold partial sums already, which then have to be read.
  bool adds_to_sums() const { return compute().accumulate || first[Dim::k] > 0; }
  bool is_finished() const { return is_finished_; }
  // Becomes the next fold of its GEMM. False if there is none.
  bool advance();

 private:
  const Arithmetic& arithmetic() const {
    return whole_->copy ? whole_->copy->arithmetic() : *compute().arithmetic;
  }
  GemmShape index_of(Count m, Count k, Count n) const;
  bool ends_gemm() const;

  std::shared_ptr<RunningGemm> whole_;
  PerOperand<bool> is_released_;
  bool is_finished_ = false;
};

}  // namespace systolab
