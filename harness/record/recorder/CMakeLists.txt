# This is loaded into a JVM, which has no runtime for sanitizers or coverage.
string(REGEX REPLACE "-f(no-)?sanitize[^ ]*|--coverage" "" CMAKE_C_FLAGS "${CMAKE_C_FLAGS}")

add_library(scn_recorder MODULE intercept.c interceptor_${recorder_processor}.c load.c mappings.c
            send.c)
target_include_directories(scn_recorder PRIVATE ${PROJECT_SOURCE_DIR}/harness)
target_link_libraries(scn_recorder PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# A JDK may bring a libgcc_s of its own, which a preloaded one would displace.
target_link_options(scn_recorder PRIVATE -static-libgcc)
set_target_properties(scn_recorder PROPERTIES
  PREFIX "" OUTPUT_NAME scn-recorder C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS scn_recorder LIBRARY DESTINATION ${own_files_folder})
