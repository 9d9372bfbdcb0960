#include "sim/report/traces/vcd.h"

#include <fmt/compile.h>

namespace systolab {
namespace {

constexpr std::array pe_registers{"left", "operand", "sum", "shadow"};

// Identifiers are numbers in the base of the printable characters.
std::string code_of(std::size_t number) {
  constexpr std::size_t base = '~' - '!' + 1;
  const char digit = static_cast<char>('!' + number % base);
  return number < base ? std::string(1, digit) : digit + code_of(number / base);
}

}  // namespace

VcdWriter::VcdWriter(std::ostream& out, const ArrayConfig& array) : out_(out), cols_(array.cols) {
  idle_.pes.resize(array.pes());
  idle_.top = idle_.bottom = std::vector<Signal>(array.cols);
  const auto declare = [&](int bits, const std::string& name) {
    out_ << fmt::format("$var wire {} {} {} $end\n", bits,
                        codes_.emplace_back(code_of(codes_.size())), name);
  };
  out_ << "$comment One time unit is one cycle. A register that is not valid reads x. "
          "$end\n$timescale 1ns $end\n$scope module array $end\n$scope module ports $end\n";
  for (Count row = 0; row < array.rows; ++row) declare(32, fmt::format("left_{}", row));
  for (const char* edge : {"top", "bottom"}) {
    for (Count col = 0; col < array.cols; ++col) declare(32, fmt::format("{}_{}", edge, col));
  }
  out_ << "$upscope $end\n";
  for (Count pe = 0; pe < array.pes(); ++pe) {
    out_ << fmt::format("$scope module pe_{}_{} $end\n", pe / array.cols, pe % array.cols);
    declare(1, "valid");
    for (const char* name : pe_registers) declare(32, name);
    out_ << "$upscope $end\n";
  }
  out_ << "$upscope $end\n$enddefinitions $end\n";
  shown_.assign(codes_.size(), {-1, false});  // which no signal ever is
}

void VcdWriter::add(const ArrayFrame& frame) {
  if (frame.cycle > std::max<Count>(next_cycle_, 0)) go_idle();
  write_frame(frame.cycle, frame);
  next_cycle_ = frame.cycle + 1;
}

void VcdWriter::finish() { go_idle(); }

void VcdWriter::go_idle() { write_frame(std::max<Count>(next_cycle_, 0), idle_); }

void VcdWriter::write_frame(Count cycle, const ArrayFrame& frame) {
  text_ = fmt::format("#{}\n", cycle);
  std::size_t variable = 0;
  for (std::size_t pe = 0; pe < frame.pes.size(); pe += cols_)
    change(variable++, frame.pes[pe].left);
  for (const Signal& port : frame.top) change(variable++, port);
  for (const Signal& port : frame.bottom) change(variable++, port);
  for (const PeFrame& pe : frame.pes) {
    if (const Signal mac{0, pe.mac}; std::exchange(shown_[variable], mac) != mac)
      text_.append(pe.mac ? "1" : "0").append(codes_[variable]).push_back('\n');
    ++variable;
    for (const Signal& signal : {pe.left, pe.other, pe.sum, pe.shadow}) change(variable++, signal);
  }
  out_ << text_;
}

void VcdWriter::change(std::size_t variable, const Signal& signal) {
  if (std::exchange(shown_[variable], signal) == signal) return;
  std::array<char, 40> bits{'b', 'x', ' '};
  char* end = signal.valid ? fmt::format_to(bits.data(), FMT_COMPILE("b{:b} "),
                                            static_cast<std::uint32_t>(signal.value))
                           : bits.data() + 3;
  text_.append(bits.data(), end).append(codes_[variable]).push_back('\n');
}

}  // namespace systolab
