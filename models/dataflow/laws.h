// An array's timing and activity in closed form (docs/timing.md), as they follow from its model.
// The event level and the mapper use these laws. The clocked levels find their cycles without them,
// and so check them.
#pragma once

#include "models/dataflow/array_model.h"

namespace systolab {

struct FoldLaws {
  FoldLaws(Dataflow dataflow, const ArrayConfig& config)
      : model(*dataflow), array(config), fold(dataflow->fold(config)) {}

  const ArrayModel& model;
  const ArrayConfig& array;
  const FoldShape fold;
  const Dim streamed = fold.streamed();

  // The words that each fold of a GEMM streams.
  Count words(const GemmShape& gemm) const { return gemm[streamed]; }
  Count folds_along(Dim dim, Count size) const {
    return dim == streamed ? 1 : ceil_div(size, fold.lanes[dim]);
  }
  Count folds(const GemmShape& gemm) const {
    return folds_along(Dim::m, gemm[Dim::m]) * folds_along(Dim::k, gemm[Dim::k]) *
           folds_along(Dim::n, gemm[Dim::n]);
  }
  // Where a GEMM's fold of this number starts.
  GemmShape origin(const GemmShape& gemm, Count number) const;
  // How many GEMMs of this shape fit side by side along the array's diagonal; 0 if not even one.
  Count most_packed(const GemmShape& gemm) const;
  // How many products the array adds up before it adds their sum to the output scratchpad.
  Count sum_depth(Count k) const { return streamed == Dim::k ? k : fold.lanes[Dim::k]; }

  // The cycles of a fold that streams so many words.
  Count length(Count words) const { return fold.preload + words + fold.fill + fold.drain; }
  // The cycles from the start of a fold to the start of the next.
  Count gap(Count words, Count next_words) const {
    return array.overlap_folds ? model.interval(array, words, next_words) : length(words);
  }
  Count gap(Count words) const { return gap(words, words); }
  // The cycles from the start of a fold until it has read the last of `operand`.
  Count last_read(Operand operand, Count words) const {
    return fold.preload + (operand == fold.stationary ? 0 : words);
  }

  // Adds the folds of `gemms` GEMMs that follow one another.
  void add_cycles(const GemmShape& gemm, Count gemms, FoldCycles& cycles) const;
  // What crosses the edges and moves through the registers in all the folds of a GEMM.
  ArrayCounters activity(const GemmShape& gemm, bool accumulate) const;
};

}  // namespace systolab
