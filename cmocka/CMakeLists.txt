# It is shared, so that it can find scn from its own place. Only the tests that use it need cmocka.
add_library(nmt_script SHARED script.c)
add_library(nmt::cmocka ALIAS nmt_script)
set_target_properties(nmt_script PROPERTIES
  OUTPUT_NAME nmt-cmocka EXPORT_NAME cmocka LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
file(RELATIVE_PATH bindir_from_libdir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
target_compile_definitions(nmt_script PRIVATE BINDIR_FROM_LIBDIR="${bindir_from_libdir}")
target_include_directories(nmt_script PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
pkg_check_modules(SCRIPT_GLIB REQUIRED IMPORTED_TARGET glib-2.0)
target_link_libraries(nmt_script PRIVATE PkgConfig::SCRIPT_GLIB INTERFACE -lcmocka)
add_dependencies(nmt_script scn)

install(TARGETS nmt_script EXPORT nmt-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/nmt TYPE INCLUDE)
install_pkg_config(nmt-cmocka)
