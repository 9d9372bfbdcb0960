#include "sim/workload/document.h"

#include <boost/algorithm/string/predicate.hpp>

#include "sim/input/builtin.h"
#include "sim/workload/topology.h"

namespace systolab {

bool is_imported(const Node& workload) {
  const Node* name = workload.find("name");
  return name != nullptr && workload.find("layers") == nullptr &&
         boost::iends_with(name->as_text(), ".onnx");
}

Node workload_document(const Node& workload) {
  if (workload.find("layers") != nullptr) return workload;
  workload.allow_only({"name", "params", "layers"});
  if (workload.find("name") == nullptr)
    workload.fail("give `layers`, or the `name` of a built-in workload or a file");
  const Node& name = workload.at("name");
  Node document = boost::iends_with(name.as_text(), ".csv")
                      ? topology_document(read_topology(name.as_path()))
                      : workloads.load(name);
  if (const Node* inner = document.find("workload");
      inner != nullptr && document.items.size() == 1) {
    document = Node(*inner);
  }
  if (document.is_list()) {
    Node layers = std::exchange(document, {});
    document.set("layers", std::move(layers));
  }
  if (document.find("workload") != nullptr) {
    document.fail("this is a whole experiment; run it without --workload, or name it as a `base`");
  }
  document.entries();
  if (document.find("name") == nullptr)
    document.set("name", Node::scalar(name.as_path().stem().string(), true));
  if (const Node* parameters = workload.find("params")) {
    for (const Node& parameter : parameters->entries()) {
      require_parameter(document.reach("params"), parameter.key, parameter);
      document.reach("params").set(parameter.key, parameter);
    }
  }
  return document;
}

void require_parameter(const Node& declared, const std::string& name, const Node& value) {
  if (declared.find(name) != nullptr) return;
  Names known;
  for (const Node& parameter : declared.items) known.emplace_back(parameter.key);
  value.fail("the workload has no parameter `{}`; {}", name, suggest(name, known));
}

}  // namespace systolab
