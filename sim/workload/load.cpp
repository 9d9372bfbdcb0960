#include "sim/workload/load.h"

#include "sim/workload/document.h"
#include "sim/workload/onnx/import.h"
#include "sim/workload/yaml/reader.h"

namespace systolab {

Network load_workload(const Node& workload, bool skip_unsupported) {
  if (!is_imported(workload)) return read_yaml_workload(workload_document(workload));
  workload.allow_only({"name", "params"});
  return import_onnx(workload.at("name").as_path(), workload.find("params"), skip_unsupported);
}

}  // namespace systolab
