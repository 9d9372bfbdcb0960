# What the libraries link. The installed CMake package reads this too.
find_package(PkgConfig REQUIRED)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET systemc)
pkg_check_modules(YamlCpp REQUIRED IMPORTED_TARGET yaml-cpp)
find_package(Boost REQUIRED CONFIG COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(xtl REQUIRED)
find_package(FastFloat REQUIRED)
find_package(Protobuf REQUIRED)  # ONNX's package expects it to be found first
find_package(ONNX REQUIRED)
if(NOT TARGET ONNX::onnx_proto)  # ONNX 1.12's targets have no namespace
  add_library(ONNX::onnx_proto INTERFACE IMPORTED)
  target_link_libraries(ONNX::onnx_proto INTERFACE onnx_proto)
endif()
