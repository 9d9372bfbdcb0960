#include "models/dataflow/array_model.h"
#include "sim/compiler/stream/command_stream.h"
#include "sim/compiler/written/text.h"

namespace systolab {
namespace {

class Writer {
 public:
  Writer(const Plan& plan, const Experiment& experiment)
      : plan_(plan), names_dataflow_(!experiment.machine.has_one_dataflow()) {}

  // Gives the heading of a new operation, or nothing.
  std::string begin_tile(const Step& step, const Tile* tile) {
    tile_ = tile ? std::optional(*tile) : std::nullopt;
    if (std::exchange(step_, &step) == &step) return "";
    if (const auto* matrix = step.as<MatrixStep>()) size_ = matrix->op.size;
    if (const auto* im2col = step.as<Im2colStep>()) size_ = im2col->op.size;
    std::string name = plan_.network.layers[step->layer].name;
    std::erase_if(name, [](unsigned char letter) { return letter < ' '; });
    return fmt::format("# {}: {}\n", name,
                       tile ? ranges_text({{}, size_}, size_, {}).substr(1) : "no GEMM");
  }

  std::string operator()(const Load& load) const {
    return fmt::format("load {}{} at={}  # {} B",
                       load.operand == Operand::output ? "sums" : operand_names[load.operand],
                       ranges(load.operand), load.slot.address, load.from.bytes());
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
    if (names_dataflow_) text += fmt::format(" dataflow={}", compute.mode.dataflow->name());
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
    return fmt::format("store {}{} at={}  # {} B", store.tensor < 0 ? "sums" : "output",
                       ranges(Operand::output), store.from.slot.address, store.to.bytes());
  }

  std::string operator()(const Move& move) const {
    return fmt::format("store output{} at={} to_input={}  # {} B", ranges(Operand::output),
                       move.from.slot.address, move.to_slot.address, move.to.bytes());
  }

  std::string operator()(const StoreIm2col& store) const {
    return fmt::format("store im2col{} at={}  # {} B", ranges(Operand::input), store.slot.address,
                       store.to.bytes());
  }

  std::string operator()(const Send& send) const { return fmt::format("send  # {} B", send.bytes); }

  std::string operator()(const Barrier& barrier) const {
    return fmt::format("barrier  # of {} cores", barrier.cores);
  }

 private:
  std::string ranges(std::optional<Operand> operand) const {
    return tile_ ? ranges_text(*tile_, size_, operand) : "";
  }

  const Plan& plan_;
  const bool names_dataflow_;
  const Step* step_ = nullptr;
  Box size_;
  std::optional<Tile> tile_;
};

}  // namespace

std::string_view loop_name(Loop loop, const Box& size) {
  constexpr EnumArray<Loop, std::string_view, all_loops.size()> names{
      {"group", "sample", "z", "y", "x", "channel", "kz", "ky", "kx", "filter"}};
  const bool is_gemm =
      gemm_shape(size) == GemmShape{{size[Loop::outer_m], size[Loop::channel], size[Loop::filter]}};
  if (is_gemm && loop == Loop::outer_m) return "m";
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

void write_commands(std::ostream& out, const Plan& plan, const Experiment& experiment) {
  for (Count core = 0; core < plan.cores; ++core) {
    if (plan.cores > 1) out << "# Core " << core << '\n';
    Writer writer(plan, experiment);
    CommandStream stream(plan, no_values, core);
    stream.on_tile = [&](const Step& step, const Tile* tile) {
      out << writer.begin_tile(step, tile);
    };
    while (const Command* command = stream.next())
      out << std::visit(writer, command->action) << '\n';
  }
}

}  // namespace systolab
