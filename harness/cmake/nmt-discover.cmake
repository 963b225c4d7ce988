# The half of nmt_add_scenarios() that runs inside ctest. The including script sets `scn`.
cmake_policy(VERSION 3.21)

set(jvm_count 0)

# A JDK goes by the last part of its path, or by all of it if an earlier one ends alike.
function(_nmt_use_jvm path)
  math(EXPR number "${jvm_count} + 1")
  cmake_path(GET path FILENAME name)
  foreach(earlier RANGE ${jvm_count})
    if(earlier AND name STREQUAL "${jvm_name_${earlier}}")
      set(name "${path}")
    endif()
  endforeach()
  set(jvm_count ${number} PARENT_SCOPE)
  set(jvm_path_${number} "${path}" PARENT_SCOPE)
  set(jvm_name_${number} "${name}" PARENT_SCOPE)
endfunction()

function(_nmt_add_scenario folder suite file)
  cmake_path(REMOVE_EXTENSION file LAST_ONLY OUTPUT_VARIABLE name)
  cmake_path(GET file PARENT_PATH topic)
  if(topic STREQUAL "")
    set(topic "${suite}")
  endif()
  string(REPLACE ";" "\\;" topic "${topic}")

  add_test("${suite}/${name}" "${scn}" run "${folder}/${file}")
  set_tests_properties("${suite}/${name}" PROPERTIES SKIP_RETURN_CODE 77 LABELS "scenario;${topic}")
  foreach(jvm RANGE ${jvm_count})
    if(jvm)
      set(test "${suite}/${name}@${jvm_name_${jvm}}")
      add_test("${test}" "${scn}" run --jvm "${jvm_path_${jvm}}" "${folder}/${file}")
      set_tests_properties("${test}" PROPERTIES SKIP_RETURN_CODE 77 LABELS "jvm;${topic}")
    endif()
  endforeach()
endfunction()

function(_nmt_discover folder)
  cmake_path(GET folder FILENAME suite)
  # This test fails if the folder is missing or empty, or holds an orphaned golden.
  add_test("${suite}:check" "${scn}" check "${folder}")
  set_tests_properties("${suite}:check" PROPERTIES LABELS scenario)

  # Like scn, this follows links and passes over hidden files. Each name ends in "//", the one thing
  # that a name cannot hold.
  execute_process(COMMAND find -L "${folder}" -mindepth 1 -name .* -prune
                          -o -name *.scn ! -type d -printf "%P/\\0"
                  COMMAND env LC_ALL=C sort -z
                  COMMAND tr "\\0" /
                  OUTPUT_VARIABLE files ERROR_QUIET COMMAND_ERROR_IS_FATAL LAST)
  while(NOT files STREQUAL "")
    string(FIND "${files}" // length)
    string(SUBSTRING "${files}" 0 ${length} file)
    math(EXPR length "${length} + 2")
    string(SUBSTRING "${files}" ${length} -1 files)
    _nmt_add_scenario("${folder}" "${suite}" "${file}")
  endwhile()
endfunction()
