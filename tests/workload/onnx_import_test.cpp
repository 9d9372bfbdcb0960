// The importer, on small models that are written here.
#include <google/protobuf/text_format.h>
#include <onnx/onnx_pb.h>

#include "tests/support/support.h"

namespace systolab::test {
namespace {

std::string input(const std::string& name, const std::vector<std::string>& dims) {
  std::string shape;
  for (const std::string& dim : dims)
    shape += std::isdigit(dim[0]) != 0 ? "dim {dim_value: " + dim + "}"
                                       : "dim {dim_param: '" + dim + "'}";
  return "input {name: '" + name + "' type {tensor_type {elem_type: 1 shape {" + shape + "}}}}";
}

std::string node(const std::string& op, const std::vector<std::string>& inputs,
                 const std::string& output) {
  return fmt::format("node {{op_type: '{}' name: '{}_node' input: '{}' output: '{}'}}", op, output,
                     fmt::join(inputs, "' input: '"), output);
}

// The graph, in protobuf's text format, has the output y.
std::string workload(const Scratch& scratch, const std::string& graph,
                     const std::string& file = "model.onnx") {
  onnx::ModelProto model;
  REQUIRE(google::protobuf::TextFormat::ParseFromString(
      "opset_import {version: 17} graph {" + graph + " output {name: 'y'}}", &model));
  return "workload=" + scratch.write(file, model.SerializeAsString());
}

std::string external_weights(const std::string& location) {
  return input("x", {"1", "2"}) + node("MatMul", {"x", "w"}, "y") +
         "initializer {name: 'w' data_type: 1 dims: [2, 1] data_location: EXTERNAL external_data "
         "{key: 'location' value: '" +
         location + "'} external_data {key: 'offset' value: '4'}}";
}

}  // namespace

TEST_CASE("symbolic dimensions are the batch, or must be given") {
  const Scratch scratch;
  const std::string model =
      workload(scratch, input("x", {"batch", "tokens", "8"}) + input("w", {"8", "4"}) +
                            node("MatMul", {"x", "w"}, "y"));
  CHECK_THROWS_WITH(run_yaml("", {model}), Contains("--set workload.params.tokens="));
  CHECK_THROWS_WITH(run_yaml("", {model, "workload.params.token=5"}),
                    Contains("did you mean `tokens`?"));
  const Result result = run_yaml("batch: 3", {model, "workload.params.tokens=5"});
  CHECK(result.layers()[0].shape == GemmShape{{15, 8, 4}});
  CHECK(result.layers()[0].weights == 32);
}

TEST_CASE("unknown operators are all listed, or skipped on request") {
  const Scratch scratch;
  const std::string model = workload(
      scratch, input("x", {"4", "8"}) + input("w", {"8", "8"}) + node("MatMul", {"x", "w"}, "a") +
                   node("Mystery", {"a"}, "b") + node("Riddle", {"b"}, "c") +
                   node("Mystery", {"c"}, "d") + node("MatMul", {"d", "w"}, "y"));
  CHECK_THROWS_WITH(run_yaml("", {model}), Contains("Mystery: b_node, d_node") &&
                                               Contains("Riddle: c_node") &&
                                               Contains("--skip-unsupported"));
  const nlohmann::json partial =
      scratch.shell("systolab run --workload model.onnx --skip-unsupported --json").json();
  CHECK(partial["total"]["partial"] == true);
  CHECK(partial["total"]["macs"] == 2 * 4 * 8 * 8);
  CHECK(partial["skipped"].size() == 3);
  CHECK_THAT(scratch.shell("systolab run --workload model.onnx --skip-unsupported").out,
             Contains("total (partial)"));
}

TEST_CASE("external weights are read from the model's own folder, and from no other") {
  const Scratch scratch;
  const std::array<float, 3> floats{0, 2, 3};
  const std::string bytes(reinterpret_cast<const char*>(floats.data()), sizeof(floats));
  const RunOptions ones{{{"", "x", NdArray{{}, {1, 2}, {1, 1}}}}};
  const auto experiment = [&](const std::string& location) {
    return settings_of("", {workload(scratch, external_weights(location), "in/model.onnx")})
        .resolve();
  };

  CHECK(run(experiment("w.bin")).total.counters.array.macs == 2);  // timing needs no weights
  CHECK_THROWS_WITH(run(experiment("w.bin"), ones),
                    Contains("the tensor `w`") && Contains("no values"));
  scratch.write("in/w.bin", bytes);
  CHECK(run(experiment("w.bin"), ones).inference->outputs[0].values() == std::vector<double>{5});
  scratch.write("in/w.bin", bytes.substr(1));
  CHECK_THROWS_WITH(run(experiment("w.bin"), ones), Contains("it ends before"));

  const std::string outside = scratch.write("outside.bin", bytes);
  fs::create_symlink(outside, scratch.path() / "in/link.bin");
  for (const std::string& location : Sets{"../outside.bin", outside, "link.bin"})
    CHECK_THROWS_WITH(run(experiment(location)), Contains("outside the model's folder"));
}

TEST_CASE("a faulty model is refused, with its node") {
  const Scratch scratch;
  CHECK_THROWS_WITH(run_yaml("", {"workload=" + scratch.write("text.onnx", "not a model")}),
                    Contains("not an ONNX model"));
  CHECK_THROWS_WITH(
      run_yaml("", {workload(scratch, input("x", {"4", "8"}) + input("w", {"9", "8"}) +
                                          node("MatMul", {"x", "w"}, "y"))}),
      Contains("the MatMul node `y_node`") && Contains("(4, 8) and (9, 8)"));
}

}  // namespace systolab::test
