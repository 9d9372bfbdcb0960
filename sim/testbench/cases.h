// The GEMMs with which a testbench tries an array.
#pragma once

#include "models/dataflow/systolic/systolic_model.h"
#include "models/spec/trace.h"
#include "sim/experiment/experiment.h"
#include "sim/workload/network.h"

namespace systolab::testbench {

struct Case {
  std::string name;
  GemmShape shape;
  PerOperand<std::vector<Word>> matrices;  // row by row; the outputs are from plain loops

  Word at(Operand operand, const GemmShape& index) const;
};

// The array that is tried.
struct Design {
  ArrayConfig array;
  Dataflow dataflow;
  PerOperand<int> bits;

  explicit Design(const Experiment& experiment);
  const SystolicFlow& flow() const { return *systolic_flow(dataflow); }
};

// Signs, extremes, partial folds, short streams and seeded shapes; then each GEMM of `network`.
std::vector<Case> make_cases(const Design& design, const Network& network, std::uint64_t seed);

// For people: each case's shape and matrices.
std::string describe(const Case& each, Count number);

}  // namespace systolab::testbench
