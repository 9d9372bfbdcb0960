#include "sim/compiler/schedule/text.h"
#include "sim/compiler/stream/command_stream.h"

namespace systolab {
namespace {

class Writer {
 public:
  Writer(const Plan& plan, const Experiment& experiment)
      : plan_(plan), names_dataflow_(!experiment.dataflow) {}

  // Gives the heading of a new operation, or nothing.
  std::string begin_tile(const Op& op, const Tile* tile) {
    tile_ = tile ? std::optional(*tile) : std::nullopt;
    if (std::exchange(op_, &op) == &op) return "";
    const auto* matrix = std::get_if<MatrixOp>(&op.work);
    const auto* im2col = std::get_if<Im2colOp>(&op.work);
    size_ = matrix ? matrix->size : im2col ? im2col->size : unit_box;
    std::string name = plan_.network.layers[op.layer].name;
    std::erase_if(name, [](unsigned char letter) { return letter < ' '; });
    return fmt::format("# {}: {}\n", name,
                       tile ? ranges_text({{}, size_}, size_, {}).substr(1) : "no GEMM");
  }

  std::string operator()(const Load& load) const {
    const Operand scratchpad = load.slot.scratchpad;
    return fmt::format("load {}{} at={}  # {} B",
                       scratchpad == Operand::output ? "sums" : operand_names[scratchpad],
                       ranges(scratchpad), load.slot.address, load.from.bytes());
  }

  std::string operator()(const Compute& compute) const {
    // A tile that lies wholly in the padding needs no transfer, but the reader must be told of it.
    std::string text = !compute.input.is_all_padding()
                           ? ""
                           : fmt::format("load input{} at={}  # 0 B\n", ranges(Operand::input),
                                         compute.slots[Operand::input].address);
    text += "compute";
    for (const Operand operand : all_operands)
      text += fmt::format(" {}={}", operand_names[operand], compute.slots[operand].address);
    if (compute.accumulate) text += " add";
    if (compute.pack > 1) text += fmt::format(" pack={}", compute.pack);
    if (names_dataflow_)
      text += fmt::format(" dataflow={}", dataflow_specs[compute.mode.dataflow].name);
    return text + "  #" + ranges({});
  }

  std::string operator()(const Vector& vector) const {
    std::string text = "vector";
    for (const Vector::Input& input : vector.inputs)
      text += fmt::format(" input={}", input.slot.address);
    text += fmt::format(" output={}  #", vector.output.address);
    for (std::size_t axis = 0; axis < vector.origin.size(); ++axis)
      text += fmt::format(" {}:{}", vector.origin[axis], vector.origin[axis] + vector.extent[axis]);
    return text;
  }

  std::string operator()(const Store& store) const {
    if (store.over_link) return fmt::format("send  # {} B", store.to.bytes());
    const bool spills = store.tensor < 0;
    return fmt::format("store {}{} at={}{}  # {} B",
                       spills                             ? "sums"
                       : store.traffic == Traffic::im2col ? "im2col"
                                                          : "output",
                       ranges(store.slot.scratchpad), store.slot.address,
                       store.to_slot ? fmt::format(" to_input={}", store.to_slot->address) : "",
                       store.to.bytes());
  }

 private:
  std::string ranges(std::optional<Operand> operand) const {
    return tile_ ? ranges_text(*tile_, size_, operand) : "";
  }

  const Plan& plan_;
  const bool names_dataflow_;
  const Op* op_ = nullptr;
  Box size_;
  std::optional<Tile> tile_;
};

}  // namespace

std::string_view loop_name(Loop loop, const Box& size) {
  constexpr EnumArray<Loop, std::string_view, all_loops.size()> names{
      {"group", "sample", "z", "y", "x", "channel", "kz", "ky", "kx", "filter"}};
  const bool is_gemm =
      gemm_shape(size) == GemmShape{{size[Loop::batch], size[Loop::channel], size[Loop::filter]}};
  if (is_gemm && loop == Loop::batch) return "m";
  if (is_gemm && loop == Loop::channel) return "k";
  return is_gemm && loop == Loop::filter ? "n" : names[loop];
}

std::string ranges_text(const Tile& tile, const Box& size, std::optional<Operand> operand) {
  std::string text;
  for (const Loop loop : all_loops) {
    const std::string_view name = loop_name(loop, size);
    const bool is_shown =
        size[loop] > 1 || loop == Loop::channel || loop == Loop::filter || name == "m";
    if (is_shown && (!operand || indexes(loop, *operand)))
      text +=
          fmt::format(" {}={}:{}", name, tile.first[loop], tile.first[loop] + tile.extent[loop]);
  }
  return text;
}

void write_schedule(std::ostream& out, const Plan& plan, const Experiment& experiment) {
  for (Count core = 0; core < plan.cores; ++core) {
    if (plan.cores > 1) out << "# Core " << core << '\n';
    Writer writer(plan, experiment);
    CommandStream stream(plan, core);
    stream.on_tile = [&](const Op& op, const Tile* tile) { out << writer.begin_tile(op, tile); };
    while (const Command* command = stream.next())
      out << std::visit(writer, command->action) << '\n';
  }
}

}  // namespace systolab
