// The backward pass of one operation. `slope` is the gradient of its output, as output_view()
// shows that.
#pragma once

#include "sim/compiler/lowering/training/gradients.h"

namespace systolab {

View output_view(const MatrixOp& op);
View output_view(const VectorOp& op);

void add_input_gradient(const MatrixOp& op, const View& slope, Gradients& gradients);
void add_weight_gradient(const MatrixOp& op, const View& slope, Gradients& gradients);
// False if what it added has timing, but no values.
bool add_gradient(const VectorOp& op, std::size_t input, const View& slope, Gradients& gradients);

}  // namespace systolab
