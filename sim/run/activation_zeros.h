// Counts the zeros of the activations that go through DRAM, for their compressed sizes.
#pragma once

#include "models/spec/trace.h"
#include "sim/compiler/plan/plan.h"

namespace systolab {

class ActivationZeros {
 public:
  explicit ActivationZeros(const Plan& plan) : plan_(plan), zeros_(plan.tensors.size()) {}

  void count_inputs(const std::byte* dram);
  void count(const WrittenTile& tile);
  // For each tensor of `timed`, which has the same ones, perhaps in other formats.
  std::vector<Packing> packings(const Plan& timed, Codec codec) const;

 private:
  void count(TensorId tensor, const std::byte* data, Count elements);

  const Plan& plan_;
  std::vector<Zeros> zeros_;
};

}  // namespace systolab
