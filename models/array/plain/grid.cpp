#include "models/array/plain/grid.h"

namespace systolab::plain {
namespace {

std::string pe_name(Count r, Count c) {
  return "pe_" + std::to_string(r) + "_" + std::to_string(c);
}

}  // namespace

// A word's lanes enter together. Row r's is delayed by r cycles and column c's by c, so that the
// values which belong together meet in each PE. The sums are lined up again as they leave.
Grid::Grid(const sc_core::sc_module_name& name, const ArrayConfig& array, bool outputs_stay)
    : sc_module(name), array_(array) {
  std::vector<Wire*> rows;
  for (Count r = 0; r < array.rows; ++r) {
    left.push_back(&new_wire());
    rows.push_back(&delayed(*left[r], r));
  }
  // Without overlap the array is empty during a preload, so all columns can load at once.
  const bool skews_top = outputs_stay || array.overlap_folds;
  for (Count c = 0; c < array.cols; ++c) {
    top.push_back(&new_wire());
    Wire& from_top = delayed(*top[c], skews_top ? c : 0);
    Wire& sums = outputs_stay ? add_accumulating_column(c, rows, from_top)
                              : add_stationary_column(c, rows, from_top);
    bottom.push_back(&delayed(sums, array.cols - 1 - c));
  }
  corner = rows.back();
}

Wire* Grid::wire_from(sc_out<Value>& port) {
  Wire& wire = new_wire();
  port(wire);
  return &wire;
}

Wire& Grid::add_register(Wire& in, bool is_skew) {
  EdgeRegister& added = registers_.emplace_back(sc_core::sc_gen_unique_name("register"), is_skew);
  added.clock(clock);
  added.in(in);
  return *wire_from(added.out);
}

Wire& Grid::delayed(Wire& in, Count cycles) {
  return cycles == 0 ? in : delayed(add_register(in, true), cycles - 1);
}

Wire& Grid::add_stationary_column(Count c, std::vector<Wire*>& rows, Wire& from_top) {
  Wire* sum = &nothing_;
  Wire* chain = &from_top;
  Wire* chain_top = &nothing_;  // nothing stops the top PE itself
  for (Count r = 0; r < array_.rows; ++r) {
    StationaryPe& pe = stationary_pes_.emplace_back(pe_name(r, c).c_str(), array_);
    pe.clock(clock);
    pe.left_in(*rows[r]);
    pe.sum_in(*sum);
    pe.chain_in(*chain);
    pe.chain_top(*chain_top);
    rows[r] = wire_from(pe.right_out);
    sum = wire_from(pe.sum_out);
    chain = wire_from(pe.chain_out);
    if (r == 0) chain_top = chain;
  }
  return *sum;
}

Wire& Grid::add_accumulating_column(Count c, std::vector<Wire*>& rows, Wire& from_top) {
  Wire* operand = &from_top;
  Wire* drain = &nothing_;
  Wire& bottom_left = *rows.back();
  for (Count r = 0; r < array_.rows; ++r) {
    AccumulatingPe& pe = accumulating_pes_.emplace_back(pe_name(r, c).c_str(), array_);
    pe.clock(clock);
    pe.left_in(*rows[r]);
    pe.top_in(*operand);
    pe.drain_in(*drain);
    pe.bottom_left_in(bottom_left);
    rows[r] = wire_from(pe.right_out);
    operand = wire_from(pe.bottom_out);
    drain = wire_from(pe.drain_out);
  }
  return array_.drain == Drain::shift ? add_register(*drain, false) : *drain;
}

}  // namespace systolab::plain
