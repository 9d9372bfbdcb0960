# spec/ describes the hardware and its commands without SystemC, so that the compiler can use it.
systolab_library(spec spec PUBLIC Boost::headers)

systolab_library(models . array control dram memory vector
                 PUBLIC systolab_spec PkgConfig::SystemC)
# Only Highway's headers are used: loading its library would cost every run milliseconds.
pkg_check_modules(Highway REQUIRED libhwy)
target_include_directories(systolab_models SYSTEM PRIVATE ${Highway_INCLUDE_DIRS})
# array/dispatch.h picks among AVX-512, AVX2 and the baseline, which on arm64 is NEON.
target_compile_definitions(systolab_models PRIVATE "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL)")
# SystemC 2.3 is built as C++17, and checks at link time that its users say so.
if(SystemC_VERSION VERSION_LESS 3)
  target_compile_definitions(systolab_models PUBLIC SC_CPLUSPLUS=201703L)
endif()

