// The accelerator against a memory that knows only the TLM-2.0 base protocol.
#include <tlm_utils/passthrough_target_socket.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <cstring>

#include "models/chip.h"
#include "models/dram/dram.h"
#include "sim/compiler/stream/command_stream.h"
#include "sim/run/kernel_context.h"
#include "tests/support/support.h"

namespace systolab::test {
namespace {

using sc_core::sc_time;

// The ways in which the base protocol lets a target answer a request.
enum class Style : std::uint8_t { four_phases, no_end_request, updated_response, early_completion };

class PlainMemory : public sc_core::sc_module, public tlm::tlm_fw_transport_if<> {
 public:
  tlm::tlm_target_socket<> socket{"socket"};
  std::vector<std::byte> bytes;
  Count transactions = 0;

  PlainMemory(const sc_core::sc_module_name& name, Style style, Count size)
      : sc_module(name), bytes(size), style_(style) {
    socket.bind(*this);
    SC_METHOD(answer);
    sensitive << requests_.get_event();
    dont_initialize();
  }

  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_time& delay) override {
    if (phase == tlm::END_RESP) return tlm::TLM_COMPLETED;
    REQUIRE(payload.has_mm());
    REQUIRE(sc_core::sc_time_stamp() >= next_request_);  // the request exclusion rule
    ++transactions;
    std::byte* place = &bytes.at(payload.get_address() + payload.get_data_length() - 1) + 1 -
                       payload.get_data_length();
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), place, payload.get_data_length());
    if (payload.is_write()) std::memcpy(place, payload.get_data_ptr(), payload.get_data_length());
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    next_request_ = sc_core::sc_time_stamp() + latency_;
    if (style_ == Style::four_phases || style_ == Style::no_end_request) {
      requests_.notify(payload, latency_);
      return tlm::TLM_ACCEPTED;
    }
    delay += latency_;
    phase = tlm::BEGIN_RESP;
    return style_ == Style::updated_response ? tlm::TLM_UPDATED : tlm::TLM_COMPLETED;
  }

  void b_transport(tlm::tlm_generic_payload&, sc_time&) override { FAIL("a method may not block"); }
  bool get_direct_mem_ptr(tlm::tlm_generic_payload&, tlm::tlm_dmi&) override { return false; }
  unsigned transport_dbg(tlm::tlm_generic_payload&) override { return 0; }

 private:
  SC_HAS_PROCESS(PlainMemory);

  void answer() {
    tlm::tlm_generic_payload& payload = *requests_.get_next_transaction();
    for (tlm::tlm_phase phase : {tlm::END_REQ, tlm::BEGIN_RESP}) {
      sc_time delay;
      if (phase == tlm::BEGIN_RESP || style_ == Style::four_phases)
        socket->nb_transport_bw(payload, phase, delay);
    }
  }

  Style style_;
  sc_time latency_ = sc_time::from_value(2500);
  sc_time next_request_;
  tlm_utils::peq_with_get<tlm::tlm_generic_payload> requests_{"requests"};
};

// It passes each payload on as it is, with any extensions.
struct CountingBus : sc_core::sc_module {
  tlm_utils::passthrough_target_socket<CountingBus> from_chip{"from_chip"};
  tlm_utils::simple_initiator_socket<CountingBus> to_dram{"to_dram"};
  Count bytes = 0;

  explicit CountingBus(const sc_core::sc_module_name& name) : sc_module(name) {
    from_chip.register_nb_transport_fw(this, &CountingBus::forward);
    to_dram.register_nb_transport_bw(this, &CountingBus::backward);
  }
  tlm::tlm_sync_enum forward(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                             sc_time& delay) {
    if (phase == tlm::BEGIN_REQ) bytes += payload.get_data_length();
    return to_dram->nb_transport_fw(payload, phase, delay);
  }
  tlm::tlm_sync_enum backward(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                              sc_time& delay) {
    return from_chip->nb_transport_bw(payload, phase, delay);
  }
};

// A chip in a kernel of its own, for the test to bind a memory to.
struct OwnSystem {
  OwnSystem(const Plan& plan, const Experiment& experiment, const RunOptions& options)
      : host(plan, experiment, options.inputs),
        chip("chip", clock, experiment.machine, plan.scratchpad_bytes, true) {
    for (Accelerator& core : chip.cores)
      core.start(commands.emplace_back(plan, host.values(), std::ssize(commands)), ledger);
  }

  std::vector<double> outputs(std::byte* memory) {
    host.load(memory, 0);
    sc_core::sc_start();
    host.unload(memory, 0);
    for (const Accelerator& core : chip.cores) CHECK(core.finished());
    return host.outputs[0].values();
  }

  Host host;
  std::deque<CommandStream> commands;
  Ledger ledger{1};
  KernelContext context;
  Clock clock{sc_time::from_value(1000)};
  Chip chip;
};

}  // namespace

TEST_CASE("a target that does not know the extension gets plain transactions") {
  const Style style = GENERATE(Style::four_phases, Style::no_end_request, Style::updated_response,
                               Style::early_completion);
  const Scratch scratch;
  Random random(3);
  const std::string yaml =
      "array: 4x4\nscratchpad: 600\nworkload: [{type: conv, input: {height: 9, width: 9, channels: "
      "10}, filters: 7, kernel: 3, weights: " +
      scratch.write("w.npy", random.integers({7, 10, 3, 3}, 8)) + "}]";
  const Experiment experiment = settings_of(yaml).resolve();
  const RunOptions options{{{"", "x", random.integers({1, 10, 9, 9}, 8)}}};
  Result expected = run(experiment, options);

  OwnSystem system(expected.plan, experiment, options);
  PlainMemory memory("memory", style, expected.plan.dram_bytes);
  system.chip.dram().bind(memory.socket);
  CHECK(system.outputs(memory.bytes.data()) == expected.inference->outputs[0].values());
  CHECK(memory.transactions >= expected.total.dram_bytes() / 64);
}

TEST_CASE("int4 outputs leave their neighbours' nibbles alone in a plain memory") {
  const Style style = GENERATE(Style::four_phases, Style::no_end_request, Style::updated_response,
                               Style::early_completion);
  const std::string cores = GENERATE("cores=1", "cores=3");
  const Scratch scratch;
  Random random(5);
  const Experiment experiment =
      settings_of(
          "array: 3x3\nscratchpad: 64\nprecision: int4\nmapping: {split: n}\nworkload: [{type: "
          "gemm, m: 9, k: 5, n: 7, scale: 0.05, weights: " +
              scratch.write("w.npy", random.integers({5, 7}, 4)) + "}]",
          {cores})
          .resolve();
  const RunOptions options{{{"", "x", random.integers({9, 5}, 4)}}};
  Result expected = run(experiment, options);

  OwnSystem system(expected.plan, experiment, options);
  PlainMemory memory("memory", style, expected.plan.dram_bytes);
  system.chip.dram().bind(memory.socket);
  CHECK(system.outputs(memory.bytes.data()) == expected.inference->outputs[0].values());
}

TEST_CASE("a bus that does not know the extension sees every byte on its way to the DRAM") {
  const std::string cores = GENERATE("cores=1", "cores=2");
  const Scratch scratch;
  Random random(7);
  const Experiment experiment =
      settings_of("array: 8x8\nworkload: [{type: gemm, m: 64, k: 64, n: 64, weights: " +
                      scratch.write("w.npy", random.integers({64, 64}, 8)) + "}]",
                  {cores})
          .resolve();
  const RunOptions options{{{"", "x", random.integers({64, 64}, 8)}}};
  Result expected = run(experiment, options);

  OwnSystem system(expected.plan, experiment, options);
  CountingBus bus("bus");
  Dram dram("dram", system.clock, 1000, experiment.machine.dram, expected.plan.dram_bytes, true);
  system.chip.dram().bind(bus.from_chip);
  bus.to_dram.bind(dram.socket);
  CHECK(system.outputs(dram.contents()) == expected.inference->outputs[0].values());
  CHECK(bus.bytes == expected.total.dram_bytes());
  CHECK(system.ledger[0].dram.read_bursts + system.ledger[0].dram.write_bursts >= bus.bytes / 64);
}

}  // namespace systolab::test
