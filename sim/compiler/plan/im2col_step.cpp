#include "sim/compiler/plan/convolution_use.h"
#include "sim/compiler/plan/plan.h"

namespace systolab {

Count Im2colStep::input_bytes(const Plan& plan, const Box& tile_size) const {
  return bytes_of(input_tile_elements(op.size, op.slides, tile_size, tile_size[Loop::channel]),
                  precision_bits[plan.tensors[op.matrix].format.storage]);
}

void Im2colStep::visit_uses(const UseVisitor& visit) const {
  visit(op.input.tensor, convolution_use(Operand::input, op.input, op.size, op.slides, tile),
        false);
  visit(op.matrix, {}, false);
}

}  // namespace systolab
