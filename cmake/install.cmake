# Installs both libraries, the public headers, the licences, a pkg-config file and a CMake package.
# The last two find the rest relative to themselves, so an installed tree can be staged or moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set_target_properties(edlanes_shared PROPERTIES EXPORT_NAME edlanes)
set_target_properties(edlanes_static PROPERTIES EXPORT_NAME static)
install(TARGETS edlanes_shared edlanes_static EXPORT edlanes INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES "${generated}/edlanes.h" "${generated}/edlanes_kernels.h" TYPE INCLUDE)
install(FILES LICENSE LICENSE-APACHE LICENSE-MIT TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/edlanes)
install(EXPORT edlanes NAMESPACE edlanes:: FILE edlanesConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(edlanesConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/edlanesConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_pc_file ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/edlanes.pc.in edlanes.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/edlanes.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
