// SCALE-Sim's reports and traces, under its names and with its columns.
#pragma once

#include "sim/scalesim/layer_run.h"

namespace systolab::scalesim {

// In the order of their LayerID. Each channel of a depthwise layer is one.
using Layers = std::vector<const LayerRun*>;

void write_reports(const Layers& layers, const std::filesystem::path& folder);
// Throws an InputError, before it writes anything, if they cannot fit the disk. Otherwise it will
// `say` their size first, and how far it is if they are large.
void write_traces(const Layers& layers, const Config& config, const std::filesystem::path& folder,
                  const std::function<void(const std::string&)>& say);

}  // namespace systolab::scalesim
