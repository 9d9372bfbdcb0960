#include "models/array/plain/elements.h"

namespace systolab::plain {
namespace {

// im2col for one element. Row m of the matrix is a sample and an output position, and column k a
// tap of the kernel and a channel. It gives nothing for an element of the padding.
std::optional<Count> place_of_input(const Im2col& input, Count group, Count m, Count k) {
  Count place = input.first + group * input.group_pitch + k % input.channels * input.channel_pitch;
  Count tap = k / input.channels;
  for (auto axis = input.axes.rbegin(); axis != input.axes.rend(); ++axis) {
    const Count position =
        axis->first + m % axis->outputs * axis->stride + tap % axis->taps * axis->dilation;
    if (position < 0 || position >= axis->size) return std::nullopt;
    place += position * axis->pitch;
    m /= axis->outputs;
    tap /= axis->taps;
  }
  return place + m * input.outer_m_pitch;
}

}  // namespace

Value read_element(Fold& fold, Operand operand, const GemmShape& index,
                   const MemoryContents& memories) {
  const Compute& compute = fold.compute();
  const Arithmetic& arithmetic = *compute.arithmetic;
  const Slot& slot = compute.slots[operand];
  // Groups that share the array follow each other along K, and along N too.
  const Count group_k = compute.input.columns();
  const Count packed_group = index[Dim::k] / group_k;
  const Count group = fold.whole().gemm.first_group + packed_group;
  const Count k = index[Dim::k] % group_k;
  const Count n = index[Dim::n] % compute.n;

  Value value{.fold = &fold, .operand = operand};
  std::optional<Count> place;  // in the scratchpad, if the element is there at all
  if (operand == Operand::input) {
    place = place_of_input(compute.input, group, index[Dim::m], k);
  } else {
    value.is_filler = index[Dim::n] / compute.n != packed_group;
    if (!value.is_filler) place = (group * group_k + k) * compute.n + n;
  }
  ++fold.counters().edge[operand];
  if (!place) ++fold.counters().edge_zeros[operand];

  if (!place || !memories.has_values()) return value;
  if (operand == Operand::input) {
    unpack(compute.input.precision, memories.memory_of(slot) + compute.input.address, *place, 1,
           &value.word);
    arithmetic.prepare_inputs({&value.word, 1});
  } else {
    unpack(arithmetic.weight.storage, memories.at(slot), *place, 1, &value.word);
    arithmetic.prepare_weights(&value.word, 1, 1, compute.first_filter + group * compute.n + n);
  }
  return value;
}

void add_to_output(Fold& fold, const GemmShape& index, Word sum, const MemoryContents& memories) {
  ++fold.counters().edge[Operand::output];
  if (fold.adds_to_sums()) ++fold.counters().output_reads;
  if (!memories.has_values()) return;
  const Arithmetic& arithmetic = *fold.compute().arithmetic;
  std::byte* slot = memories.at(fold.compute().slots[Operand::output]);
  const Count place = fold.whole().gemm.first_output(index[Dim::m]) + index[Dim::n];
  Word output = 0;
  if (fold.adds_to_sums()) unpack(arithmetic.accumulator.storage, slot, place, 1, &output);
  arithmetic.add_to(&output, &sum, 1, fold.whole().counters.overflows);
  pack(arithmetic.accumulator.storage, &output, 1, 1, slot, place);
}

}  // namespace systolab::plain
