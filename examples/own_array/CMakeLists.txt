# A project of its own, which adds a kind of array to an installed systolab.
cmake_minimum_required(VERSION 3.24)
project(own_array LANGUAGES CXX)

find_package(systolab REQUIRED)
add_executable(own_array main.cpp)
target_link_libraries(own_array PRIVATE systolab::cli)
