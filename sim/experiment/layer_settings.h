// The keys whose values have a structure of their own: number formats, and settings by layer.
#pragma once

#include "sim/experiment/experiment.h"

namespace systolab {

// `int8`, or `{bits: 16, frac: 12}`.
Format read_format(const Node& node);
NumberKind kind_of(const Node& format);
Node describe_format(const Format& format);

// Fills in the accumulator and the output where they are null or `auto`, and checks the four.
void complete_formats(Formats& formats, const Node& weight, const Node* accumulator,
                      const Node* output);

void read_layer_formats(const Node& layers, Experiment& experiment);
void read_pins(const Node& layers, Experiment& experiment);

}  // namespace systolab
