// The interface behind which arrays are, and the array that has a module for each PE.
#include "models/dataflow/array_model.h"

#include "models/accelerator.h"
#include "models/dataflow/systolic/systolic_model.h"
#include "models/dram/dram.h"
#include "sim/compiler/stream/command_stream.h"
#include "sim/run/check_array.h"
#include "sim/run/kernel_context.h"
#include "tests/support/support.h"

namespace systolab::test {
namespace {

// `ws` with one thing wrong.
struct Faulty : ArrayModel {
  struct Stuck : ClockedArray {
    bool can_start(const Fold&) const override { return false; }
    void start(Fold&) override {}
    void clock() override {}
  };
  // It ends each fold at once, and so gives no sums.
  struct Hasty : Stuck {
    explicit Hasty(std::string what) : fault(std::move(what)) {}
    std::string fault;

    void start(Fold& fold) override {
      if (fault == "index") fold.weight(fold.size[Dim::k], 0);
      if (fault != "no release") fold.release(Operand::input);
      fold.release(Operand::weight);
      if (fault == "release twice") fold.release(Operand::weight);
      fold.finish();
      if (fault == "finish twice") fold.finish();
    }
  };

  explicit Faulty(std::string what) : fault(std::move(what)) {}
  std::string fault;
  const ArrayModel& ws = *dataflow_named("ws");

  std::string_view name() const override { return "faulty"; }
  std::string description() const override { return ""; }
  std::string interval_formula(const ArrayConfig&) const override { return ""; }
  FoldShape fold(const ArrayConfig& array) const override {
    FoldShape shape = ws.fold(array);
    if (fault == "fill") ++shape.fill;
    if (fault == "lanes") ++shape.lanes[Dim::k];
    if (fault == "no lanes") shape.lanes[Dim::m] = 0;
    if (fault == "negative") shape.drain = -1;
    return shape;
  }
  Count interval(const ArrayConfig& array, Count words, Count next) const override {
    if (fault == "too quick") return words / 2;
    return fault == "interval" ? words : ws.interval(array, words, next);
  }
  ArrayCounters activity(const ArrayConfig& array, const GemmShape& gemm) const override {
    ArrayCounters counts = ws.activity(array, gemm);
    if (fault == "hops") ++counts.hops[Operand::weight];
    return fault == "no activity" ? ArrayCounters{} : counts;
  }
  ArrayParts parts(const ArrayConfig& array, const PerOperand<Count>& bits) const override {
    return fault == "no parts" ? ArrayParts{} : ws.parts(array, bits);
  }
  std::unique_ptr<ClockedArray> clocked(const ArrayConfig& array) const override {
    if (fault == "stuck") return std::make_unique<Stuck>();
    for (const char* hasty : {"outputs", "index", "no release", "release twice", "finish twice"}) {
      if (fault == hasty) return std::make_unique<Hasty>(fault);
    }
    return fault == "laws alone" ? nullptr : ws.clocked(array);
  }
};

// The plan's commands, but a Compute no longer claims its input slot. It still waits for its own
// Loads, and the next tile's Load is held back only until that Compute has read its weights.
struct Careless : CommandSource {
  explicit Careless(const Plan& plan) : stream(plan) {}

  const Command* next() override {
    const Command* own = stream.next();
    if (own == nullptr) return nullptr;
    command = *own;
    if (auto* compute = std::get_if<Compute>(&command.action)) {
      compute->slots[Operand::input].bytes = 0;
      command.awaits[Milestone::load_done] = loads;
      ++computes;
    } else if (std::holds_alternative<Load>(command.action)) {
      command.awaits[Milestone::weight_read] = computes;
      ++loads;
    }
    return &command;
  }

  CommandStream stream;
  Command command;
  Count loads = 0, computes = 0;
};

template <class Commands>
std::vector<double> outputs_with(const std::string& detail) {
  const Experiment experiment = settings_of(R"(
    array: 2x2
    dram: ideal
    mapping: {double_buffering: false, layers: {g: {tile: {m: 2}}}}
    workload: [{name: g, type: gemm, m: 4, k: 2, n: 1, weights: [[1], [10]]}]
  )",
                                            {"detail=" + detail})
                                    .resolve();
  const Plan plan = plan_for(experiment, network_for(experiment, {}));
  const std::vector<Feed> inputs{
      {"", "inputs", NdArray{{'i', 1}, {4, 2}, {1, 2, 3, 4, 5, 6, 7, 8}}}};
  Host host(plan, experiment, inputs);

  const KernelContext context;
  const Clock clock{sc_core::sc_time::from_value(1000)};
  Accelerator core("core", clock, experiment.machine, plan.scratchpad_bytes, true);
  Dram dram("dram", clock, 1000, experiment.machine.dram, plan.dram_bytes, true);
  core.dram().bind(dram.socket);
  host.load(dram.contents(), 0);
  Commands commands(plan);
  Ledger ledger(1);
  core.start(commands, ledger);
  sc_core::sc_start();
  REQUIRE(core.finished());
  host.unload(dram.contents(), 0);
  return host.outputs[0].values();
}

}  // namespace

TEST_CASE("the systolic dataflows pass the check that a user's array gets") {
  for (const Dataflow dataflow : systolic_dataflows())
    CHECK(check_against_plain_loops(dataflow, 60).empty());
}

TEST_CASE("that check names what is wrong with an array") {
  const auto [fault, says] = GENERATE(
      table<std::string, std::string>({{"fill", "look at the phases of fold()"},
                                       {"interval", "look at interval()"},
                                       {"hops", "hops[weight] is"},
                                       {"lanes", "multiply to rows x cols"},
                                       {"no lanes", "must be 1 along m"},
                                       {"negative", "negative cycles"},
                                       {"too quick", "interval() is less than the words"},
                                       {"no activity", "fewer at edge[input]"},
                                       {"no parts", "no word_lanes"},
                                       {"outputs", "the output at m=0, n=0 is"},
                                       {"index", "an index along k is outside"},
                                       {"no release", "before release()"},
                                       {"release twice", "its weights once"},
                                       {"finish twice", "finish() called twice"},
                                       {"stuck", "`faulty`: a fold has not had finish() called"},
                                       {"laws alone", "no clocked array"}}));
  const Faulty model(fault);
  CHECK_THAT(check_against_plain_loops(&model, 60), Contains(says) && Contains("dataflow: faulty"));
}

TEST_CASE("an array needs a plain name of its own") {
  struct Named : Faulty {
    using Faulty::Faulty;
    std::string_view name() const override { return fault; }
  };
  CHECK_THROWS_WITH(register_array(std::make_unique<Named>("ws")),
                    Contains("two array models have the name ws"));
  for (const char* name : {"best", "", "a,b", "Mine"})
    CHECK_THROWS_WITH(register_array(std::make_unique<Named>(name)),
                      Contains("cannot have the name"));
}

TEST_CASE("a Load that overwrites a live slot gives the PEs wrong inputs") {
  const std::vector<double> right{21, 43, 65, 87};
  CHECK(outputs_with<CommandStream>("pe") == right);
  // The first tile's inputs are replaced by the second's before they have entered the array.
  CHECK(outputs_with<Careless>("pe") == std::vector<double>{65, 87, 65, 87});
  // The event level has taken its operands before the first cycle, and cannot see that.
  CHECK(outputs_with<Careless>("event") == right);
}

TEST_CASE("what a module for each PE cannot do is refused") {
  CHECK_THROWS_WITH(run_yaml("{detail: pe, array: 1x65}"), Contains("past the limit of 64"));
  CHECK_THAT(Scratch().shell("systolab run --workload xor --set detail=pe --vcd a.vcd").err,
             Contains("--vcd records the register level"));
  CHECK_THROWS_WITH(run_yaml("{detail: pe, array: 33x32}"),
                    Contains("1056 PEs are past the limit of 1024"));
  CHECK_THROWS_WITH(run_yaml("{detail: pe, array: 4x4, sparsity: '2:4'}"),
                    Contains("use `register`"));
}

}  // namespace systolab::test
