# Fused multiply-adds would round differently from one processor to the next.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off
                    $<$<BOOL:${SYSTOLAB_WERROR}>:-Werror>)
# GCC 12's optimiser gives these falsely, inside std::string, std::vector and std::variant.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options(-Wno-restrict -Wno-stringop-overflow -Wno-array-bounds -Wno-maybe-uninitialized)
endif()

# Boost 1.74 does not know that libc++ has dropped std::unary_function.
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  add_compile_definitions(BOOST_NO_CXX98_FUNCTION_BASE=)
endif()

# systolab_library(NAME FOLDERS... [PUBLIC ...] [PRIVATE ...]): the sources in the folders become the
# target systolab_NAME, which links only what it may use.
function(systolab_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE")
  list(TRANSFORM arg_UNPARSED_ARGUMENTS APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(systolab_${name} STATIC ${sources})
  target_include_directories(systolab_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_features(systolab_${name} PUBLIC cxx_std_20)
  set_target_properties(systolab_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS systolab_${name} EXPORT systolab COMPONENT library
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/systolab)
  target_link_libraries(systolab_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
