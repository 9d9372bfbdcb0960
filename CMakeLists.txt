cmake_minimum_required(VERSION 3.22)
project(systolab VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Cycle-accurate systolic-array accelerator simulator")

option(SYSTOLAB_TESTS "Build the tests" ON)
option(SYSTOLAB_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET systemc)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(YamlCpp REQUIRED IMPORTED_TARGET yaml-cpp)
find_package(Boost REQUIRED CONFIG COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(xtensor REQUIRED)
find_package(Protobuf REQUIRED)  # ONNX's package expects it to be found first
find_package(ONNX REQUIRED)

include(cmake/library.cmake)
add_subdirectory(models)
add_subdirectory(sim)
if(SYSTOLAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
