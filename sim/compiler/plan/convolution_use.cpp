#include "sim/compiler/plan/convolution_use.h"

namespace systolab {

TensorUse convolution_use(Operand operand, const Access<Box>& access, const Box& size,
                          const Slides& slides, const Box& tile) {
  TensorUse use{access.offset, {}};
  const auto add = [&](Loop loop) {
    use.axes.push_back({size[loop], access.strides[loop], tile[loop], true});
  };
  add(Loop::group);
  if (operand != Operand::weight) add(Loop::outer_m);
  if (operand != Operand::output) add(Loop::channel);
  if (operand != Operand::input) add(Loop::filter);
  for (std::size_t axis = 0; axis < slides.size(); ++axis) {
    const Loop position = position_loops[axis];
    if (operand != Operand::input) {
      add(operand == Operand::weight ? kernel_loops[axis] : position);
      continue;
    }
    const Count read =
        Footprint(slides[axis], 0, tile[position], 0, tile[kernel_loops[axis]]).count;
    use.axes.push_back(
        {slides[axis].size, access.strides[position], std::max<Count>(1, read), false});
  }
  return use;
}

}  // namespace systolab
