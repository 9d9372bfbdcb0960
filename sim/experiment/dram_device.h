// DRAM devices, as YAML files (docs/dram.md).
#pragma once

#include "models/spec/dram_config.h"
#include "sim/input/node.h"

namespace systolab {

// Reads the built-in device or the file that `name` names, with `overrides` in place of its
// entries.
void read_dram_device(const Node& name, const Node& overrides, DramConfig& config);

AddressMapping read_address_mapping(const Node& node);
std::string address_mapping_text(const AddressMapping& mapping);

}  // namespace systolab
