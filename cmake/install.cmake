# The shared library, the man page, and what `cmake --install` puts in place.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_library(evenhand_shared SHARED ${library_objects})
target_link_libraries(evenhand_shared PRIVATE ${libraries})
set_target_properties(evenhand_shared PROPERTIES OUTPUT_NAME evenhand EXPORT_NAME evenhand
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(evenhand_static PROPERTIES EXPORT_NAME static)

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(TARGET evenhand POST_BUILD COMMAND evenhand help man > evenhand.1
                     BYPRODUCTS evenhand.1)
  install(FILES ${PROJECT_BINARY_DIR}/evenhand.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

string(JOIN " " module_list ${modules})
file(RELATIVE_PATH pkgconfig_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(cmake/evenhand.pc.in evenhand.pc @ONLY)
configure_file(cmake/evenhand-config.cmake.in evenhand-config.cmake @ONLY)
write_basic_package_version_file(evenhand-config-version.cmake COMPATIBILITY SameMajorVersion)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/evenhand)
install(TARGETS evenhand)
install(TARGETS evenhand_shared evenhand_static EXPORT evenhand-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT evenhand-targets NAMESPACE evenhand:: DESTINATION ${package_folder})
install(FILES include/evenhand.h TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/evenhand.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${PROJECT_BINARY_DIR}/evenhand-config.cmake
              ${PROJECT_BINARY_DIR}/evenhand-config-version.cmake DESTINATION ${package_folder})
