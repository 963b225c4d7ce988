cmake_minimum_required(VERSION 3.21)
project(nmt VERSION 1.2.0 LANGUAGES C
        DESCRIPTION "Reference tracker and test harness for HotSpot's Native Memory Tracking")

option(NMT_BUILD_TESTS "Build the project's own tests, which need cmocka" ${PROJECT_IS_TOP_LEVEL})
option(NMT_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${NMT_WERROR}>:-Werror>)

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# NAME.pc finds the rest from its own place, so that an installed tree can be moved.
function(install_pkg_config name)
  file(RELATIVE_PATH pc_to_includedir
       "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file(${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

add_subdirectory(nmt)
add_subdirectory(harness)
add_subdirectory(cmocka)

if(PROJECT_IS_TOP_LEVEL OR NMT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(scenarios)
endif()
if(NMT_BUILD_TESTS)
  add_subdirectory(tests)
endif()

include(harness/cmake/package.cmake)
