// Runs ONNX's node tests on the simulated machine.
#pragma once

#include "tests/support/support.h"

namespace systolab::test {

struct NodeTests {
  int passed = 0;
  int without_values = 0;  // of constants alone, or of empty tensors, strings or sequences
  int unknown_operators = 0;
  std::map<std::string, std::string> refused;  // with the message
  std::vector<std::string> failed;

  Count total() const {
    return passed + without_values + unknown_operators + std::ssize(refused) + std::ssize(failed);
  }
};

// Nothing if the tests are not installed.
std::optional<NodeTests> run_node_tests();

}  // namespace systolab::test
