# `cmake --install`, and CPack's two .deb packages: the program, and the library.
add_custom_command(OUTPUT systolab.1 COMMAND systolab --man > systolab.1 DEPENDS systolab)
add_custom_target(manual_page ALL DEPENDS systolab.1)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS systolab)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/systolab.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME systolab)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE TYPE DOC)
install(DIRECTORY ../docs ../examples TYPE DOC)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/systolab)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(systolab-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT systolab NAMESPACE systolab:: FILE targets.cmake DESTINATION ${package_folder})
install(FILES systolab-config.cmake ../cmake/dependencies.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/systolab-config-version.cmake DESTINATION ${package_folder})
install(DIRECTORY ../models ../sim DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/systolab
        FILES_MATCHING PATTERN *.h PATTERN rtl EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The systolab developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME systolab)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS iverilog)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The program, with its presets, networks and course labs.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libsystolab-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The static libraries, their headers and a CMake package.")
string(JOIN ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS pkg-config libsystemc-dev libboost-dev libboost-program-options-dev
       libyaml-cpp-dev nlohmann-json3-dev libfmt-dev xtl-dev libfast-float-dev libonnx-dev libprotobuf-dev)
include(CPack)
