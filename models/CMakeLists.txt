# spec/ describes the hardware and its commands without SystemC, so that the compiler can use it.
systolab_library(spec spec PUBLIC Boost::headers)

systolab_library(models . array control dram memory vector
                 PUBLIC systolab_spec PkgConfig::SystemC
                 PRIVATE PkgConfig::Highway)
# SystemC 2.3 is built as C++17, and checks at link time that its users say so.
if(SystemC_VERSION VERSION_LESS 3)
  target_compile_definitions(systolab_models PUBLIC SC_CPLUSPLUS=201703L)
endif()

