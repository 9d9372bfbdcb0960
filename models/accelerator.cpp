#include "models/accelerator.h"

#include "models/array/event_array.h"
#include "models/array/plain/plain_array.h"
#include "models/array/register_array.h"

namespace systolab {
namespace {

template <class Array>
std::unique_ptr<ArrayUnit> make_array(Clock clock, const Machine& machine,
                                      const MemoryContents& memories) {
  return std::make_unique<Array>("array", clock, machine, memories);
}

constexpr EnumArray<Detail, decltype(&make_array<EventArray>), 3> array_makers{
    {make_array<EventArray>, make_array<RegisterArray>, make_array<plain::PlainArray>}};

}  // namespace

Accelerator::Accelerator(const sc_core::sc_module_name& name, Clock clock, const Machine& machine,
                         const PerMemory<Count>& scratchpad_bytes, bool with_values)
    : sc_module(name),
      controller_("controller", clock, machine.command_window),
      contents_(build_scratchpads(machine.scratchpads, scratchpad_bytes, with_values)),
      dma_("dma", clock, machine, contents_),
      vector_unit_("vector_unit", clock, machine.vector_lanes, contents_),
      link_("link", clock, machine.link),
      array_(array_makers[machine.detail](clock, machine, contents_)) {
  controller_.port<Load>().bind(dma_);
  controller_.port<Store>().bind(dma_);
  controller_.port<Move>().bind(dma_);
  controller_.port<StoreIm2col>().bind(dma_);
  controller_.port<Compute>().bind(*array_);
  controller_.port<Vector>().bind(vector_unit_);
  controller_.port<Send>().bind(link_);
  dma_.controller.bind(controller_);
  array_->controller.bind(controller_);
  vector_unit_.controller.bind(controller_);
  link_.controller.bind(controller_);
  for (Scratchpad& scratchpad : scratchpads_) dma_.scratchpads.bind(scratchpad.socket);
}

MemoryContents Accelerator::build_scratchpads(const MemoryTable& table,
                                              const PerMemory<Count>& bytes, bool with_values) {
  MemoryContents contents;
  for (const MemoryId id : table.ids()) {
    const std::string label = std::string(table[id].name) + "_scratchpad";
    contents.starts[id] =
        scratchpads_.emplace_back(label.c_str(), bytes[id], with_values).contents();
  }
  return contents;
}

}  // namespace systolab
