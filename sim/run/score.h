// Accuracy or RMSE, from --labels.
#pragma once

#include "sim/run/host.h"
#include "sim/run/result.h"

namespace systolab {

// Labels are a class for each sample, as integers, or a target for each output, as floats.
void check_labels(const Feed& labels, const Shape& outputs, Count samples);
void score(const NdArray& labels, Inference& inference);
double rms_difference(const std::vector<double>& a, const std::vector<double>& b);

}  // namespace systolab
