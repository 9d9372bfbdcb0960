file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/configs/* ${PROJECT_SOURCE_DIR}/workloads/* ${PROJECT_SOURCE_DIR}/labs/*
     report/pages/*.html report/pages/*.css report/pages/*.js testbench/*.sv)
list(FILTER embedded EXCLUDE REGEX "/solution/")  # students get this program
find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
          DOC "Chart.js 3 or 4, which is built into the pages")
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
list(JOIN embedded "|" embedded_argument)
add_custom_command(
  OUTPUT builtin_files.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFILES=${embedded_argument}
          -DCHART_JS=${CHART_JS} -DOUTPUT=builtin_files.cpp -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${embedded_paths} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  VERBATIM)

systolab_library(os os PRIVATE Boost::headers)
systolab_library(input input PUBLIC systolab_os fmt::fmt Boost::headers
                 PRIVATE PkgConfig::YamlCpp xtl FastFloat::fast_float)
target_sources(systolab_input PRIVATE builtin_files.cpp)

systolab_library(workload workload workload/layers workload/yaml workload/onnx
                 PUBLIC systolab_spec systolab_input
                 PRIVATE ONNX::onnx_proto protobuf::libprotobuf)
systolab_library(experiment experiment PUBLIC systolab_dataflow systolab_input PRIVATE systolab_workload)
systolab_library(compiler compiler compiler/graph compiler/lowering compiler/lowering/sparsity
                 compiler/lowering/training compiler/plan compiler/allocate compiler/mapper compiler/stream
                 compiler/written
                 PUBLIC systolab_experiment systolab_workload)
systolab_library(cost cost PUBLIC systolab_experiment)
systolab_library(run run PUBLIC systolab_compiler systolab_cost PRIVATE systolab_models)
systolab_library(testbench testbench PUBLIC systolab_run)
systolab_library(report report report/pages report/traces
                 PUBLIC systolab_run nlohmann_json::nlohmann_json)
systolab_library(sweep sweep sweep/output PUBLIC systolab_report)
systolab_library(scalesim scalesim PUBLIC systolab_report)
systolab_library(lab lab PUBLIC systolab_sweep PRIVATE systolab_testbench)

systolab_library(cli cli PUBLIC systolab_lab PRIVATE systolab_scalesim systolab_testbench Boost::program_options)
target_compile_definitions(systolab_cli PRIVATE SYSTOLAB_VERSION="${PROJECT_VERSION}")
add_executable(systolab main.cpp)
target_link_libraries(systolab PRIVATE systolab_cli)
set_target_properties(systolab PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Reading these headers once saves a third of the build.
target_precompile_headers(systolab_input PRIVATE <algorithm> <filesystem> <fstream> <functional> <map>
                          <numeric> <optional> <set> <span> <variant> <fmt/format.h>
                          <boost/algorithm/string.hpp> <boost/container/small_vector.hpp>
                          <boost/container/static_vector.hpp>)
foreach(target IN ITEMS systolab_workload systolab_experiment systolab_compiler systolab_cost systolab_run
                        systolab_sweep systolab_scalesim systolab_testbench systolab_report systolab_lab systolab_cli)
  target_precompile_headers(${target} REUSE_FROM systolab_input)
endforeach()
