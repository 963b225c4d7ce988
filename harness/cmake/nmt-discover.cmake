# The half of nmt_add_scenarios() that runs inside ctest. The including script sets `scn`,
# `has_baselines` and each `baseline_N`.
cmake_policy(VERSION 3.21)

set(jvm_count 0)

# A JDK goes by the last part of its path that not every JDK has, or by all of it if an earlier one
# has that name.
function(_nmt_use_jvm path)
  math(EXPR number "${jvm_count} + 1")
  string(REGEX REPLACE "(/bin/java|(/jre)?/lib/([^/]+/)?server/libjvm\\.so)$" "" home "${path}")
  string(REGEX REPLACE "(.)(/lib/jvm|/images/jdk)$" "\\1" home "${home}")
  cmake_path(GET home FILENAME name)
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
      if(has_baselines)
        add_test("${test}" "${scn}" run --jvm "${jvm_path_${jvm}}" --baseline "${baseline_${jvm}}"
                 "${folder}/${file}")
      else()
        add_test("${test}" "${scn}" run --jvm "${jvm_path_${jvm}}" "${folder}/${file}")
      endif()
      string(REPLACE ";" "\\;" name_label "${jvm_name_${jvm}}")
      set_tests_properties("${test}" PROPERTIES SKIP_RETURN_CODE 77
                           LABELS "jvm;${topic};${name_label}")
    endif()
  endforeach()
endfunction()

# The test of a baseline's orphans has been added under this name.
function(_nmt_label_baseline_check test jvm)
  string(REPLACE ";" "\\;" name_label "${jvm_name_${jvm}}")
  set_tests_properties("${test}" PROPERTIES LABELS "jvm;${name_label}")
endfunction()

function(_nmt_discover folder)
  cmake_path(GET folder FILENAME suite)
  set(last_suite "${suite}" PARENT_SCOPE)
  # This test fails if the folder is missing or empty, or holds an orphaned golden.
  add_test("${suite}:check" "${scn}" check "${folder}")
  set_tests_properties("${suite}:check" PROPERTIES LABELS scenario)

  # Like scn, this follows links and passes over hidden files. The names become a list, so "%" and
  # what a list would take for syntax are spelt as in a URL on the way.
  execute_process(COMMAND find -L "${folder}" -mindepth 1 -name .* -prune
                          -o -name *.scn ! -type d -printf "%P\\0"
                  COMMAND env LC_ALL=C sort -z
                  COMMAND env LC_ALL=C sed -z [=[s|%|%25|g
                                                 s|\x3b|%3B|g
                                                 s|\[|%5B|g
                                                 s|\]|%5D|g
                                                 s|\\|%5C|g]=]
                  COMMAND tr "\\0" "\\073"
                  OUTPUT_VARIABLE files ERROR_QUIET COMMAND_ERROR_IS_FATAL LAST)
  foreach(file IN LISTS files)
    string(REPLACE %3B ";" file "${file}")
    string(REPLACE %5B "[" file "${file}")
    string(REPLACE %5D "]" file "${file}")
    string(REPLACE %5C "\\" file "${file}")
    string(REPLACE %25 % file "${file}")
    if(NOT file STREQUAL "")
      _nmt_add_scenario("${folder}" "${suite}" "${file}")
    endif()
  endforeach()
endfunction()
