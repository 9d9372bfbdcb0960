cmake_minimum_required(VERSION 3.24)
project(systolab VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Cycle-accurate systolic-array accelerator simulator")

option(SYSTOLAB_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SYSTOLAB_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)

include(cmake/library.cmake)
add_subdirectory(models)
add_subdirectory(sim)
add_subdirectory(packaging)
if(SYSTOLAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
