# spec/ and dataflow/ describe the hardware without SystemC, so that the compiler can use them.
systolab_library(spec spec PUBLIC Boost::headers)
systolab_library(dataflow_code dataflow dataflow/systolic PUBLIC systolab_spec)
# An array model registers itself, and nothing need call its file. So the linker must take every file.
add_library(systolab_dataflow INTERFACE)
target_link_libraries(systolab_dataflow INTERFACE
                      "$<BUILD_INTERFACE:$<LINK_LIBRARY:WHOLE_ARCHIVE,systolab_dataflow_code>>"
                      "$<INSTALL_INTERFACE:$<LINK_LIBRARY:WHOLE_ARCHIVE,systolab::dataflow_code>>")
set_target_properties(systolab_dataflow PROPERTIES EXPORT_NAME dataflow)
install(TARGETS systolab_dataflow EXPORT systolab COMPONENT library)

systolab_library(models . array array/plain control dram memory vector
                 PUBLIC systolab_dataflow PkgConfig::SystemC)
# Only Highway's headers are used: loading its library would cost every run milliseconds.
pkg_check_modules(Highway REQUIRED libhwy)
if(Highway_VERSION VERSION_LESS 1.0.3)
  message(FATAL_ERROR "Highway ${Highway_VERSION} is too old: systolab needs 1.0.3 or later. Install a newer one "
                      "from https://github.com/google/highway, and put its libhwy.pc on PKG_CONFIG_PATH.")
endif()
foreach(target IN ITEMS systolab_dataflow_code systolab_models)
  target_include_directories(${target} SYSTEM PRIVATE ${Highway_INCLUDE_DIRS})
  # dataflow/dispatch.h picks among AVX-512, AVX2 and the baseline, which on arm64 is NEON.
  target_compile_definitions(${target} PRIVATE "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL)")
endforeach()
# SystemC checks at link time that its users name the standard that it was built with.
set(SYSTOLAB_SYSTEMC_CPLUSPLUS 201703L CACHE STRING "__cplusplus in SystemC's own build; Debian's is C++17")
# SystemC 2.3 needs SC_HAS_PROCESS, of which 3.0 would warn.
target_compile_definitions(systolab_models PUBLIC SC_CPLUSPLUS=${SYSTOLAB_SYSTEMC_CPLUSPLUS} SC_ALLOW_DEPRECATED_IEEE_API)
