// A SystemC kernel of its own for each simulation, so that one process can run many.
#pragma once

#include <systemc>

namespace systolab {

// Declare it before the modules, so that they are destroyed first. The kernel is not thread-safe.
class KernelContext {
 public:
  KernelContext() { sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = &context_; }
  ~KernelContext() = default;
  KernelContext(const KernelContext&) = delete;
  KernelContext& operator=(const KernelContext&) = delete;

 private:
  struct Restorer {
    sc_core::sc_simcontext* current = sc_core::sc_curr_simcontext;
    sc_core::sc_simcontext* global = sc_core::sc_default_global_context;
    ~Restorer() {
      sc_core::sc_curr_simcontext = current;
      sc_core::sc_default_global_context = global;
    }
  } restorer_;
  sc_core::sc_simcontext context_;
};

}  // namespace systolab
