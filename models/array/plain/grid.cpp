#include "models/array/plain/grid.h"

namespace systolab::plain {

// A word's lanes enter together. Row r's is delayed by r cycles and column c's by c, so that the
// values which belong together meet in each PE. The sums are lined up again as they leave.
Grid::Grid(const sc_core::sc_module_name& name, const ArrayConfig& array, bool outputs_stay)
    : sc_module(name), array_(array) {
  std::vector<Wire*> rows;
  for (Count r = 0; r < array.rows; ++r)
    rows.push_back(&delayed(*left.emplace_back(&new_wire()), r));
  // Without overlap the array is empty during a preload, so all columns can load at once.
  const bool skews_top = outputs_stay || array.overlap_folds;
  for (Count c = 0; c < array.cols; ++c) {
    Wire& from_top = delayed(*top.emplace_back(&new_wire()), skews_top ? c : 0);
    Wire& sums = outputs_stay ? add_accumulating_column(rows, from_top)
                              : add_stationary_column(rows, from_top);
    bottom.push_back(&delayed(sums, array.cols - 1 - c));
  }
  corner = rows.back();
}

Wire& Grid::add_register(Wire& in, bool is_skew) {
  EdgeRegister& added = registers_.emplace_back(sc_core::sc_gen_unique_name("register"), is_skew);
  Wire& out = new_wire();
  added.clock(clock);
  added.in(in);
  added.out(out);
  return out;
}

Wire& Grid::delayed(Wire& in, Count cycles) {
  return cycles == 0 ? in : delayed(add_register(in, true), cycles - 1);
}

Wire& Grid::add_stationary_column(std::vector<Wire*>& rows, Wire& from_top) {
  Wire* sum = &nothing_;
  Wire* chain = &from_top;
  Wire* chain_top = &nothing_;  // nothing stops the top PE itself
  for (Wire*& row : rows) {
    StationaryPe& pe = stationary_pes_.emplace_back(sc_core::sc_gen_unique_name("pe"), array_);
    pe.clock(clock);
    pe.left_in(*row);
    pe.sum_in(*sum);
    pe.chain_in(*chain);
    pe.chain_top(*chain_top);
    pe.right_out(*(row = &new_wire()));
    pe.sum_out(*(sum = &new_wire()));
    pe.chain_out(*(chain = &new_wire()));
    if (chain_top == &nothing_) chain_top = chain;
  }
  return *sum;
}

Wire& Grid::add_accumulating_column(std::vector<Wire*>& rows, Wire& from_top) {
  Wire* operand = &from_top;
  Wire* drain = &nothing_;
  Wire& bottom_left = *rows.back();
  for (Wire*& row : rows) {
    AccumulatingPe& pe = accumulating_pes_.emplace_back(sc_core::sc_gen_unique_name("pe"), array_);
    pe.clock(clock);
    pe.left_in(*row);
    pe.top_in(*operand);
    pe.drain_in(*drain);
    pe.bottom_left_in(bottom_left);
    pe.right_out(*(row = &new_wire()));
    pe.bottom_out(*(operand = &new_wire()));
    pe.drain_out(*(drain = &new_wire()));
  }
  return array_.drain == Drain::shift ? add_register(*drain, false) : *drain;
}

}  // namespace systolab::plain
