#include "sim/workload/load.h"

#include "sim/workload/document.h"
#include "sim/workload/yaml/reader.h"

namespace systolab {

Network load_workload(const Node& workload, bool) {
  return read_yaml_workload(workload_document(workload));
}

}  // namespace systolab
