// systolab's accelerator on a bus and a memory that know only the TLM-2.0 base protocol.
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <cstring>
#include <iostream>

#include "models/accelerator.h"
#include "sim/compiler/stream/command_stream.h"
#include "sim/experiment/settings.h"
#include "sim/input/yaml.h"
#include "sim/run/run.h"
#include "sim/workload/load.h"

using sc_core::SC_NS;
using sc_core::sc_time;

namespace {

// The accelerator's addresses start at 0, and the bus puts them here.
constexpr sc_dt::uint64 window = 0x1000;

struct Memory : sc_core::sc_module {
  tlm_utils::simple_target_socket<Memory> socket{"socket"};
  std::vector<std::byte> bytes;

  Memory(const sc_core::sc_module_name& name, std::size_t size) : sc_module(name), bytes(size) {
    socket.register_b_transport(this, &Memory::transport);
  }

  void transport(tlm::tlm_generic_payload& payload, sc_time& delay) {
    std::byte* place = &bytes.at(payload.get_address());
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), place, payload.get_data_length());
    if (payload.is_write()) std::memcpy(place, payload.get_data_ptr(), payload.get_data_length());
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    delay += sc_time(10, SC_NS);
  }
};

// Four bytes a nanosecond, one transaction at a time.
struct Bus : sc_core::sc_module {
  tlm_utils::simple_target_socket<Bus> from_accelerator{"from_accelerator"};
  tlm_utils::simple_initiator_socket<Bus> to_memory{"to_memory"};
  sc_core::sc_mutex grant{"grant"};
  int transactions = 0;

  explicit Bus(const sc_core::sc_module_name& name) : sc_module(name) {
    from_accelerator.register_b_transport(this, &Bus::transport);
  }

  void transport(tlm::tlm_generic_payload& payload, sc_time& delay) {
    grant.lock();
    ++transactions;
    payload.set_address(payload.get_address() + window);
    to_memory->b_transport(payload, delay);
    wait(std::exchange(delay, sc_core::SC_ZERO_TIME) +
         sc_time(payload.get_data_length() / 4.0, SC_NS));
    grant.unlock();
  }
};

}  // namespace

int sc_main(int /*argc*/, char* /*argv*/[]) {
  using namespace systolab;

  // The mapper plans for the `dram` that is stated here, in a kernel of its own.
  Settings settings;
  settings.apply(parse_yaml(R"(
    array: 2x2
    dram: {device: fixed, bytes_per_cycle: 4, latency_cycles: 10}
    workload: [{type: gemm, m: 2, k: 3, n: 2, weights: [[1, 2], [3, 4], [5, 6]]}]
  )",
                            {"own_bus", {}}));
  const Experiment experiment = settings.resolve();
  const Plan plan = plan_for(experiment, load_workload(experiment.workload(), false));
  const std::vector<Feed> inputs{{"", "inputs", NdArray{{'i', 1}, {2, 3}, {1, 2, 3, 4, 5, 6}}}};
  Host host(plan, experiment, inputs);

  Accelerator accelerator("accelerator", Clock(sc_time(1, SC_NS)), experiment.machine,
                          plan.scratchpad_bytes, true);
  Bus bus("bus");
  Memory memory("memory", window + plan.dram_bytes);
  accelerator.dram().bind(bus.from_accelerator);
  bus.to_memory.bind(memory.socket);

  host.load(&memory.bytes[window], 0);
  CommandStream commands(plan, host.values());
  Ledger ledger(plan.network.layers.size());
  accelerator.start(commands, ledger);
  sc_core::sc_start();
  host.unload(&memory.bytes[window], 0);

  const std::vector<double> outputs = host.outputs[0].values();
  std::cout << ledger[0].cycles.sum() << " cycles, " << bus.transactions
            << " bus transactions, outputs";
  for (const double value : outputs) std::cout << ' ' << value;
  std::cout << '\n';
  return outputs == std::vector<double>{22, 28, 49, 64} ? 0 : 1;
}
