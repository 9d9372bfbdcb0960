#include "models/dataflow/array_model.h"

#include <stdexcept>

namespace systolab {
namespace {

struct Registry {
  std::vector<std::unique_ptr<const ArrayModel>> models;
  std::vector<Dataflow> dataflows;
};

// It is made on first use, since other files register their models before main() in any order.
Registry& registry() {
  static Registry all;
  return all;
}

}  // namespace

Dataflow register_array(std::unique_ptr<const ArrayModel> model) {
  auto& [models, dataflows] = registry();
  const std::string_view name = model->name();
  if (name.empty() || name == "best" ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != name.npos)
    throw std::logic_error("an array model cannot have the name `" + std::string(name) +
                           "`; use lower-case letters, digits and _, and not `best`");
  if (std::ranges::count(dataflows, name, &ArrayModel::name) > 0)
    throw std::logic_error("two array models have the name " + std::string(name));
  return dataflows.emplace_back(models.emplace_back(std::move(model)).get());
}

const std::vector<Dataflow>& all_dataflows() { return registry().dataflows; }

Dataflow dataflow_named(std::string_view name) {
  const auto found = std::ranges::find(all_dataflows(), name, &ArrayModel::name);
  if (found == all_dataflows().end())
    throw std::invalid_argument("no array model has the name " + std::string(name));
  return *found;
}

}  // namespace systolab
