# The CMake package, the suite and the manual as installed files, and the archives that CPack makes.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/nmt)
write_basic_package_version_file(nmt-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT nmt-targets NAMESPACE nmt:: DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/nmt-config-version.cmake
              ${CMAKE_CURRENT_LIST_DIR}/nmt-config.cmake
              ${CMAKE_CURRENT_LIST_DIR}/nmt-scenarios.cmake
              ${CMAKE_CURRENT_LIST_DIR}/nmt-discover.cmake
        DESTINATION ${package_folder})

install(DIRECTORY scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/nmt
        PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY tests/data/reports DESTINATION ${CMAKE_INSTALL_DATADIR}/nmt PATTERN pasted EXCLUDE)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/nmt)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/nmt PATTERN CMakeLists.txt EXCLUDE)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "^${PROJECT_SOURCE_DIR}/build/")
  set(CPACK_PACKAGE_CONTACT "The nmt project")
  set(CPACK_PACKAGE_DESCRIPTION
      "scn replays scenarios of memory operations on the reference tracker, libnmt,\nand on the tracker inside a JDK, and compares their reports.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libunwind8) # loaded at run time, so dpkg-shlibdeps misses it
  include(CPack)
endif()
