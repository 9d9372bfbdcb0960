// Element-wise layers: arithmetic and activations.
#pragma once

#include "sim/workload/builder.h"

namespace systolab {

// A tensor or a number.
using Argument = std::variant<View, double>;

// Applies a function of models/spec/scalar_function.cpp, broadcasting as NumPy does.
// Builder::finish joins chains of these into one pass.
View apply(Builder& builder, std::string_view function, const std::vector<Argument>& arguments,
           const std::optional<View>& into = std::nullopt);

// These take no pass of their own where the layer before can do them on its way out.
View clamp(Builder& builder, const View& input, Clamp range);
View quantise(Builder& builder, const View& input, const Quantisation& quantisation);

// One of activation_names().
View activate(Builder& builder, std::string_view name, const View& input);
const Names& activation_names();

}  // namespace systolab
