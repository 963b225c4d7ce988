# ci/coverage --jvm and ci/mutate --jvm run this; it is no test.
add_executable(source-lines source_lines.c)
target_link_libraries(source-lines PRIVATE scn_core)
set_target_properties(source-lines PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
