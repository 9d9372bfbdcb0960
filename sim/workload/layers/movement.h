// Layers that only move data. Each keeps its input's quantisation.
#pragma once

#include "sim/workload/builder.h"

namespace systolab {

// A dense copy; or a copy into `into`.
View copy(Builder& builder, const View& input, const std::optional<View>& into = std::nullopt);

// Free, unless the view skips or repeats elements unevenly.
View reshape(Builder& builder, const View& input, const Shape& shape);

// Free only if no element changes its place.
View transpose(Builder& builder, const View& input, const Shape& axes);

Shape joined_shape(const std::vector<View>& inputs, Count axis);
View concat(Builder& builder, const std::vector<View>& inputs, Count axis);
View shuffle_channels(Builder& builder, const View& input, Count groups);

// Along each axis that has any, output position i takes the weighted sum of its taps.
View resample(Builder& builder, const View& input, const std::vector<std::optional<IndexMap>>& maps,
              double padding = 0);
// The positions at `indices`, or the padding.
IndexMap pick(Count size, const std::vector<Count>& indices);

// The rows of `table` that `indices` name. The host looks them up, and the machine reads them.
View embedding(Builder& builder, const View& table, const View& indices);

}  // namespace systolab
