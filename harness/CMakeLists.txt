pkg_check_modules(SCN_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL glib-2.0>=2.68 libelf libdw jansson)

# Everything but main(), so that tests can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB other_sources main.c backends/live/in_jvm/*.c record/recorder/*.c patch/detour_*.c)
list(REMOVE_ITEM sources ${other_sources})
add_library(scn_core STATIC ${sources})
target_include_directories(scn_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(scn_core PUBLIC nmt_static PkgConfig::SCN_LIBRARIES ${CMAKE_DL_LIBS})
if(CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_C_COMPILER_VERSION VERSION_LESS 15)
  # It takes a g_autoptr variable that only owns something for an unused one.
  target_compile_options(scn_core PUBLIC -Wno-unused-variable)
endif()

# What a program links that replays on the reference: see backends/reference/embedding/diverted_libc.h.
add_library(scn_replay INTERFACE)
target_link_libraries(scn_replay INTERFACE scn_core)
foreach(function malloc realloc free mmap mmap64 mprotect munmap write fputs abort sysconf)
  target_link_options(scn_replay INTERFACE LINKER:--wrap=${function},-u,__wrap_${function})
endforeach()
# The MOST_REAL_FRAMES functions of backends/reference/embedding/real_frames.c keep their names in a stripped program.
foreach(number RANGE 15)
  target_link_options(scn_replay INTERFACE LINKER:--export-dynamic-symbol=scn_frame_${number})
endforeach()

add_executable(scn main.c)
target_compile_definitions(scn PRIVATE SCN_VERSION="${PROJECT_VERSION}")
target_link_libraries(scn PRIVATE scn_replay)
set_target_properties(scn PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_executable(nmt::scn ALIAS scn)
install(TARGETS scn EXPORT nmt-targets)

# What scn puts into a JVM lies beside it in a build, and here once installed.
set(own_files_folder ${CMAKE_INSTALL_LIBDIR}/nmt)
file(RELATIVE_PATH own_files ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/nmt)
set_property(SOURCE support/paths.c PROPERTY COMPILE_DEFINITIONS
             SCN_OWN_FILES_FROM_PROGRAM="${own_files}")
add_subdirectory(backends/live/in_jvm)

# `scn record` and `scn audit` load scn-recorder.so into a JVM. Zydis decodes its x86-64 code.
find_package(zydis 4 CONFIG QUIET)
if(zydis_FOUND AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_link_libraries(scn_core PUBLIC Zydis::Zydis)
  target_compile_definitions(scn_core PUBLIC SCN_HAS_ZYDIS)
  set(recorder_processor x86_64)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  set(recorder_processor aarch64)
endif()
if(recorder_processor)
  target_sources(scn_core PRIVATE patch/detour_${recorder_processor}.c)
  add_subdirectory(record/recorder)
  add_dependencies(scn scn_recorder)
else()
  target_sources(scn_core PRIVATE patch/detour_none.c)
  message(STATUS "scn record and scn audit are left out: they need aarch64, or x86-64 and Zydis 4")
endif()

include(cmake/nmt-scenarios.cmake)

install(FILES share/scn.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES share/scn.bash RENAME scn
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY share/vim/ DESTINATION ${CMAKE_INSTALL_DATADIR}/vim/vimfiles)
