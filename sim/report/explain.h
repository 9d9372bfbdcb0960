// One layer's figures in words, with the arithmetic behind them.
#pragma once

#include "sim/run/result.h"
#include "sim/run/what_if.h"

namespace systolab {

std::string explain_layer(const Result& result, std::size_t layer,
                          const std::vector<WhatIf>& what_ifs);

}  // namespace systolab
