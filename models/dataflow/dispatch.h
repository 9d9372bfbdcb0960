// Picks a Highway kernel for this processor. Highway's own dispatch is in its shared library, which
// times the clock as it loads: 3 ms of every run, whether or not that has a kernel to call.
#pragma once

#include <hwy/highway.h>

namespace systolab {

template <class Kernel>
Kernel best_kernel([[maybe_unused]] std::type_identity_t<Kernel> avx512,
                   [[maybe_unused]] std::type_identity_t<Kernel> avx2, Kernel baseline) {
#if HWY_ARCH_X86
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                        __builtin_cpu_supports("fma");
  const bool has_avx512 = __builtin_cpu_supports("avx512bw") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  if (avx512 != nullptr && has_avx2 && has_avx512) return avx512;
  if (avx2 != nullptr && has_avx2) return avx2;
#endif
  return baseline;
}

}  // namespace systolab

#define SYSTOLAB_BEST_KERNEL(name) \
  best_kernel(HWY_CHOOSE_AVX3(name), HWY_CHOOSE_AVX2(name), &HWY_STATIC_DISPATCH(name))
