# Scenarios that need C's loops and arithmetic. Each program runs on the reference and on each JDK.
function(add_tracker_test name program label)
  add_test(NAME ${name} COMMAND env ${ARGN} $<TARGET_FILE:${program}>)
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  string(REGEX REPLACE "^test_" "" topic "${name}")
  add_executable(tracker_${name} "${source}")
  target_link_libraries(tracker_${name} PRIVATE nmt::cmocka test_main)
  add_tracker_test(tracker/${topic} tracker_${name} unit --unset=SCN_JVM)
  foreach(jdk IN LISTS NMT_TEST_JVMS)
    get_filename_component(jdk_name "${jdk}" NAME)
    add_tracker_test(tracker/${topic}@${jdk_name} tracker_${name} jvm "SCN_JVM=${jdk}")
  endforeach()
endforeach()

# For the compiler's warnings and ci/lint. package/cmocka builds and runs it outside the checkout.
add_library(unit_test_example OBJECT "${PROJECT_SOURCE_DIR}/docs/examples/unit_test.c")
target_link_libraries(unit_test_example PRIVATE nmt::cmocka)
