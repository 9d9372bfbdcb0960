// Counts the zeros of the activations that go through DRAM, for their compressed sizes.
#pragma once

#include "sim/compiler/plan.h"

namespace systolab {

class ActivationZeros {
 public:
  explicit ActivationZeros(const Plan& plan) : plan_(plan), zeros_(plan.tensors.size()) {}

  void count_inputs(const std::byte* dram);
  void count(const Store& store, const std::byte* data);
  // `timed` has the same tensors, perhaps in other formats.
  void set_packings(Plan& timed, Codec codec) const;

 private:
  void count(TensorId tensor, const std::byte* data, Count elements);

  const Plan& plan_;
  std::vector<Zeros> zeros_;
};

}  // namespace systolab
