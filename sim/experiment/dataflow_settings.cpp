#include "sim/experiment/dataflow_settings.h"

#include "models/dataflow/systolic/systolic_model.h"

namespace systolab {

Names dataflow_names() {
  Names names;
  for (const Dataflow dataflow : all_dataflows()) names.push_back(dataflow->name());
  return names;
}

Dataflow read_dataflow(const Node& name) {
  return all_dataflows()[name.as_choice(dataflow_names())];
}

std::vector<Dataflow> read_array_dataflows(const Node& name) {
  Names names = dataflow_names();
  names.emplace_back("best");
  const std::size_t index = name.as_choice(names);
  return index < all_dataflows().size() ? std::vector{all_dataflows()[index]}
                                        : systolic_dataflows();
}

void require_dataflow(const Machine& machine, Dataflow dataflow, const Node& place) {
  if (std::ranges::count(machine.dataflows, dataflow) > 0) return;
  if (systolic_flow(dataflow) == nullptr)
    place.fail("`{0}` is another kind of array; set array.dataflow to `{0}`", dataflow->name());
  place.fail("this array has only `{}`; set array.dataflow to `best` for one that has all three",
             machine.dataflows[0]->name());
}

}  // namespace systolab
