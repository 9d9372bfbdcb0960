# find_package(systolab) gives a target for each folder: systolab::models, systolab::run and so on.
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)
