// The array's ports and PE registers as a VCD, for GTKWave. One time unit is one cycle.
#pragma once

#include <ostream>
#include <string>

#include "models/spec/machine.h"
#include "models/spec/trace.h"

namespace systolab {

class VcdWriter {
 public:
  VcdWriter(std::ostream& out, const ArrayConfig& array);

  void add(const ArrayFrame& frame);
  // Ends the last frame.
  void finish();

 private:
  void write_frame(Count cycle, const ArrayFrame& frame);
  void change(std::size_t variable, const Signal& signal);
  void go_idle();

  std::ostream& out_;
  ArrayFrame idle_;
  Count cols_;
  std::vector<std::string> codes_;  // by variable
  std::vector<Signal> shown_;
  Count next_cycle_ = -1;
  std::string text_;
};

}  // namespace systolab
