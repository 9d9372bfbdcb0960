find_package(Catch2 REQUIRED)  # 2.13 or 3
include(Catch)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(systolab_tests ${sources})
target_link_libraries(systolab_tests PRIVATE systolab_lab systolab_scalesim systolab_models ONNX::onnx_proto
                      protobuf::libprotobuf Catch2::Catch2WithMain)
target_compile_definitions(systolab_tests PRIVATE SYSTOLAB_SOURCE="${PROJECT_SOURCE_DIR}"
                           SYSTOLAB_BINARY="$<TARGET_FILE:systolab>")
# The time goes into compiling the tests, not into running their own code.
target_compile_options(systolab_tests PRIVATE -O0)
target_precompile_headers(systolab_tests PRIVATE support/catch.h <nlohmann/json.hpp> <filesystem>
                          <fmt/format.h> <random>)
add_dependencies(systolab_tests systolab)
catch_discover_tests(systolab_tests PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")

find_program(NODE node)
find_program(CHROMIUM NAMES chromium chromium-browser google-chrome)
find_program(FIREFOX NAMES firefox-esr firefox)
foreach(browser IN ITEMS CHROMIUM FIREFOX)
  string(TOLOWER pages_${browser} name)
  if(NODE AND ${browser} AND EXISTS ${PROJECT_SOURCE_DIR}/node_modules)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E env SYSTOLAB=$<TARGET_FILE:systolab>
             ${browser}=${${browser}} ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/pages/pages.test.js)
  else()
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: needs ${browser} and `npm ci`")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
  endif()
endforeach()

add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/installed.sh ${PROJECT_BINARY_DIR}
         -G${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS})

# Debian's Python comes first, since it is the one that has the packages of ./dev.
find_program(PYTHON python3 HINTS /usr/bin)
add_test(NAME python COMMAND ${CMAKE_COMMAND} -E env SYSTOLAB=$<TARGET_FILE:systolab> ${PYTHON} -B -m pytest -q -rs
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(python PROPERTIES SKIP_REGULAR_EXPRESSION "No module named pytest")
target_compile_definitions(systolab_tests PRIVATE SYSTOLAB_PYTHON="${PYTHON}")

# The test `install` builds the examples. These targets are for the linter, which needs their flags.
foreach(example IN ITEMS own_array own_bus)
  add_executable(${example} EXCLUDE_FROM_ALL ../examples/${example}/main.cpp)
  target_link_libraries(${example} PRIVATE systolab_models systolab_cli)
endforeach()

add_executable(systolab_empty bench/empty.cpp)
target_link_options(systolab_empty PRIVATE LINKER:--no-as-needed)
target_link_libraries(systolab_empty PRIVATE systolab_lab Boost::program_options)

add_executable(systolab_bench bench/bench.cpp bench/process.cpp bench/wide.cpp)
target_link_libraries(systolab_bench PRIVATE systolab_input nlohmann_json::nlohmann_json)
target_compile_definitions(systolab_bench PRIVATE SYSTOLAB_SOURCE="${PROJECT_SOURCE_DIR}"
                           SYSTOLAB_BINARY="$<TARGET_FILE:systolab>"
                           SYSTOLAB_EMPTY="$<TARGET_FILE:systolab_empty>")
target_compile_options(systolab_bench PRIVATE -O1)
add_dependencies(systolab_bench systolab systolab_empty)

# Always declared, for the linter. Only Clang can link it, in the build of `./dev fuzz`.
add_executable(systolab_fuzz EXCLUDE_FROM_ALL fuzz/readers.cpp)
target_link_libraries(systolab_fuzz PRIVATE systolab_lab systolab_scalesim)
target_link_options(systolab_fuzz PRIVATE -fsanitize=fuzzer)
add_dependencies(systolab_fuzz systolab)
