# These share a process with a JVM, which has no runtime for sanitizers or coverage.
string(REGEX REPLACE "-f(no-)?sanitize[^ ]*|--coverage" "" CMAKE_C_FLAGS "${CMAKE_C_FLAGS}")

add_library(scn-workload MODULE no_dwarf.c threads.c)
target_link_libraries(scn-workload PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(scn-workload PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(scn-embedder embedder.c)
target_link_libraries(scn-embedder PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(scn-embedder PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_dependencies(scn scn-workload scn-embedder)
install(TARGETS scn-workload scn-embedder DESTINATION ${own_files_folder})

configure_file(Workload.java ${PROJECT_BINARY_DIR}/Workload.java COPYONLY)
install(FILES Workload.java DESTINATION ${own_files_folder})
