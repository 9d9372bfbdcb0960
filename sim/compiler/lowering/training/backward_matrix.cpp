// The two gradients of a convolution. Neither inserts zeros, so neither has more MACs than the
// convolution itself.
#include <numeric>

#include "sim/compiler/lowering/training/backward.h"
#include "sim/workload/layers/matrix.h"
#include "sim/workload/layers/movement.h"

namespace systolab {
namespace {

using Loops = std::array<Loop, 6>;
constexpr Loops input_loops{Loop::outer_m, Loop::depth, Loop::height,
                            Loop::width,   Loop::group, Loop::channel};

View view_of(const Access<Box>& access, const Box& size, const Loops& loops) {
  View view{access.tensor, access.offset, {}, {}};
  for (const Loop loop : loops) {
    view.shape.push_back(size[loop]);
    view.strides.push_back(access.strides[loop]);
  }
  return view;
}

View input_of(const MatrixOp& op) {
  View view = view_of(op.operands[Operand::input], op.size, input_loops);
  for (std::size_t axis = 0; axis < op.slides.size(); ++axis)
    view.shape[axis + 1] = op.slides[axis].size;
  return view;
}

// Makes the view's axes these loops of an operand, which also gives their sizes unless they slide.
void attach(MatrixOp& op, Operand operand, const View& view, const Loops& loops) {
  Access<Box>& access = op.operands[operand] = {view.tensor, view.offset, {}};
  for (std::size_t axis = 0; axis < loops.size(); ++axis) {
    access.strides[loops[axis]] = view.strides[axis];
    if (operand != Operand::input) op.size[loops[axis]] = view.shape[axis];
  }
}

// The inputs along one axis that lie a whole number of strides apart, and the taps that meet them.
struct Phase {
  Count first;
  std::vector<Count> taps;  // last first
  Slide slide;              // over the outputs' gradient
};

std::vector<Phase> phases_of(const Slide& slide, Count taps, Count outputs) {
  std::map<Count, Phase> phases;
  for (Count tap = taps - 1; tap >= 0; --tap) {
    const Count offset = tap * slide.dilation - slide.padding;
    const Count first = (offset % slide.stride + slide.stride) % slide.stride;
    const Slide back{outputs, 1, slide.dilation / std::gcd(slide.stride, slide.dilation),
                     (offset - first) / slide.stride};
    if (first < slide.size)
      phases.try_emplace(first, Phase{first, {}, back}).first->second.taps.push_back(tap);
  }
  std::vector<Phase> all;
  all.reserve(phases.size());
  for (auto& phase : phases) all.push_back(std::move(phase.second));
  return all;
}

// A copy of the phases' taps, turned round; or with one tap along each axis, the weights
// themselves.
View kernel_of(const MatrixOp& op, const std::array<const Phase*, 3>& phases,
               Gradients& gradients) {
  View weights =
      permute(view_of(op.operands[Operand::weight], op.size, weight_loops), {0, 1, 2, 3, 5, 4});
  VectorInput source = aligned_input(weights, weights.shape);
  for (Count axis = 1; axis <= 3; ++axis) {
    const std::vector<Count>& taps = phases[axis - 1]->taps;
    if (weights.shape[axis] > 1) source.maps[axis] = pick(weights.shape[axis], taps);
    weights = slice(weights, axis, taps[0], std::ssize(taps));
  }
  if (weights.shape[1] * weights.shape[2] * weights.shape[3] == 1) return weights;
  View turned = gradients.dense(weights.shape);
  gradients.emit(Stencil{}, {source}, turned);
  return turned;
}

// A GEMM gives each output's product with each tap, and col2im adds those up where they belong.
void scatter_back(const MatrixOp& op, const View& slope, const View& result, Gradients& gradients) {
  const Count taps = gemm_shape(op.size)[Dim::k] / op.size[Loop::channel];
  Shape shape = slope.shape;
  shape.back() = op.size[Loop::channel] * taps;
  const View products = gradients.dense(shape, true);
  const Box& strides = op.operands[Operand::weight].strides;
  const View weights{
      op.operands[Operand::weight].tensor,
      op.operands[Operand::weight].offset,
      {op.size[Loop::group], 1, 1, 1, op.size[Loop::filter], shape.back()},
      {strides[Loop::group], 0, 0, 0, strides[Loop::filter], strides[Loop::channel] / taps}};
  MatrixOp back{.multiplier = op.multiplier};
  attach(back, Operand::input, slope, input_loops);
  attach(back, Operand::weight, weights, weight_loops);
  attach(back, Operand::output, products, output_loops);
  for (std::size_t axis = 0; axis < back.slides.size(); ++axis)
    back.slides[axis].size = shape[axis + 1];
  gradients.emit(std::move(back));

  shape.back() = op.size[Loop::channel];
  shape.push_back(taps);
  VectorInput source = aligned_input(dense_view(products.tensor, shape), shape);
  source.maps.back().kind = IndexMap::Kind::lanes;
  for (Count axis = 0, lane_step = taps; axis < 3; ++axis) {
    const Slide& slide = op.slides[axis];
    const KernelAxis kernel{op.size[kernel_loops[axis]], slide.stride, slide.dilation,
                            slide.padding};
    lane_step /= kernel.size;
    if (kernel.size * slide.size * shape[axis + 1] > 1)
      source.maps[axis + 1] = col2im_map(kernel, shape[axis + 1], slide.size, lane_step);
  }
  View target = result;
  target.shape.push_back(1);
  target.strides.push_back(0);
  gradients.emit(Stencil{}, {source}, target);
}

}  // namespace

View output_view(const MatrixOp& op) {
  return view_of(op.operands[Operand::output], op.size, output_loops);
}

// A stride of s makes s phases along its axis, and each is a convolution of stride 1. A layer that
// shrinks its image would need more padding for those than it had, and goes by col2im.
void add_input_gradient(const MatrixOp& op, const View& slope, Gradients& gradients) {
  const View input = input_of(op);
  const View result = gradients.place_for(input);
  std::array<std::vector<Phase>, 3> phases;
  bool has_gaps = false;
  bool needs_more_zeros = false;
  for (std::size_t axis = 0; axis < phases.size(); ++axis) {
    const Slide& slide = op.slides[axis];
    phases[axis] = phases_of(slide, op.size[kernel_loops[axis]], op.size[position_loops[axis]]);
    has_gaps = has_gaps || std::ssize(phases[axis]) < std::min(slide.stride, slide.size);
    Count pairs = 0;
    for (const Phase& phase : phases[axis])
      pairs += std::ssize(phase.taps) * ceil_div(slide.size - phase.first, slide.stride);
    needs_more_zeros =
        needs_more_zeros || pairs > op.size[kernel_loops[axis]] * op.size[position_loops[axis]];
  }
  if (needs_more_zeros) {
    scatter_back(op, slope, result, gradients);
    return gradients.add(input, result);
  }
  if (has_gaps) gradients.fill_with_zeros(result);
  for (const Phase& z : phases[0]) {
    for (const Phase& y : phases[1]) {
      for (const Phase& x : phases[2]) {
        const std::array chosen{&z, &y, &x};
        MatrixOp back{.slides = {z.slide, y.slide, x.slide}, .multiplier = op.multiplier};
        View part = result;
        for (Count axis = 0; axis < 3; ++axis) {
          const Slide& slide = op.slides[axis];
          part = slice(part, axis + 1, chosen[axis]->first,
                       ceil_div(slide.size - chosen[axis]->first, slide.stride), slide.stride);
        }
        attach(back, Operand::input, slope, input_loops);
        attach(back, Operand::weight, kernel_of(op, chosen, gradients), weight_loops);
        attach(back, Operand::output, part, output_loops);
        gradients.emit(std::move(back));
      }
    }
  }
  gradients.add(input, result);
}

// The weights' gradient is a convolution of the inputs with the outputs' gradient. In it, samples
// take the part of channels, and output positions that of the kernel's taps.
void add_weight_gradient(const MatrixOp& op, const View& slope, Gradients& gradients) {
  const View weights = view_of(op.operands[Operand::weight], op.size, weight_loops);
  const View result = gradients.place_for(weights);
  MatrixOp back{.slides = op.slides, .multiplier = op.multiplier};
  for (Slide& slide : back.slides) std::swap(slide.stride, slide.dilation);
  attach(back, Operand::input, input_of(op),
         {Loop::channel, Loop::depth, Loop::height, Loop::width, Loop::group, Loop::outer_m});
  attach(back, Operand::weight, slope,
         {Loop::channel, Loop::kernel_depth, Loop::kernel_height, Loop::kernel_width, Loop::group,
          Loop::filter});
  attach(back, Operand::output, result,
         {Loop::group, Loop::depth, Loop::height, Loop::width, Loop::outer_m, Loop::filter});
  gradients.emit(std::move(back));
  gradients.add(weights, result);
}

}  // namespace systolab
