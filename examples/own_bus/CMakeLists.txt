# A project of its own, which uses an installed systolab.
cmake_minimum_required(VERSION 3.22)
project(own_bus LANGUAGES CXX)

find_package(systolab REQUIRED)
add_executable(own_bus main.cpp)
target_link_libraries(own_bus PRIVATE systolab::models systolab::run)
