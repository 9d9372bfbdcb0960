// ONNX's own node tests, from Debian's libonnx-testdata.
#include "tests/support/onnx_nodes.h"

namespace systolab::test {

TEST_CASE("ONNX's node tests pass for every operator that has values") {
  const std::optional<NodeTests> tests = run_node_tests();
  if (!tests) return;
  CAPTURE(tests->failed);
  CHECK(tests->failed.empty());
  CHECK(tests->passed > 500);

  // A known operator may be refused only for what docs/onnx.md lists.
  const Names reasons{"shapes that depend on the data",
                      "training mode",
                      "select_last_index",
                      "tf_crop_and_resize",
                      "on shapes only",
                      "`reduction`",
                      "these indices",
                      "nothing that is supported makes",
                      "casts to a type"};
  for (const auto& refusal : tests->refused) {
    CAPTURE(refusal.first, refusal.second);
    CHECK(std::ranges::any_of(reasons, [&](std::string_view reason) {
      return refusal.second.find(reason) != std::string::npos;
    }));
  }
}

}  // namespace systolab::test
