# nmt_add_scenarios(DIRECTORY <folder>... [JVM <jdk>... [BASELINE <folder>...]])
#
# Adds a test for each .scn file under the folders, and one more for each JDK. With BASELINE, each
# JDK in turn has a folder, and passes if its outcomes are those stored there. ctest looks for the
# files whenever it starts, so a new one needs no build. Relative paths start at the current source
# folder. Paths never pass through a CMake list or a generator expression, which would take their
# semicolons, brackets and dollar signs for syntax.
include_guard(GLOBAL)
cmake_policy(VERSION 3.21)

# Sets `result` to the absolute path as a quoted argument.
function(_nmt_quote_path result path)
  cmake_path(ABSOLUTE_PATH path NORMALIZE)
  string(REGEX REPLACE "(.)/$" "\\1" path "${path}")
  string(REGEX REPLACE "([\\\"$])" "\\\\\\1" path "${path}")
  set(${result} "\"${path}\"" PARENT_SCOPE)
endfunction()

# Sets `result` to the line that tells ctest where scn is, which only the generator knows.
function(_nmt_locate_scn result stem)
  set(written "${stem}-scn.txt")
  set(read "${written}")
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(is_multi_config)
    set(written "${stem}-scn-$<CONFIG>.txt")
    set(read "${stem}-scn-\${CTEST_CONFIGURATION_TYPE}.txt")
  endif()
  file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/${written}" CONTENT "$<TARGET_FILE:nmt::scn>")
  set(${result} "file(READ \"\${CMAKE_CURRENT_LIST_DIR}/${read}\" scn)\n" PARENT_SCOPE)
endfunction()

function(nmt_add_scenarios)
  set(usage "usage: nmt_add_scenarios(DIRECTORY <folder>... [JVM <jdk>... [BASELINE <folder>...]])")
  set(keyword "")
  set(jvm_lines "")
  set(folder_lines "")
  set(folders "")
  set(jvms 0)
  set(baselines 0)
  set(index 0)
  while(index LESS ARGC)
    set(word "${ARGV${index}}")
    math(EXPR index "${index} + 1")
    _nmt_quote_path(path "${word}")
    if(word MATCHES "^(DIRECTORY|JVM|BASELINE)$")
      set(keyword ${word})
      # An unset variable leaves nothing, and the tests that it stood for would pass by absence.
      if(index EQUAL ARGC OR "${ARGV${index}}" MATCHES "^(DIRECTORY|JVM|BASELINE)$")
        message(FATAL_ERROR "nothing follows ${word}; is a variable not set? ${usage}")
      endif()
    elseif(word STREQUAL "" OR keyword STREQUAL "")
      message(FATAL_ERROR "unexpected argument '${word}'; ${usage}")
    elseif(keyword STREQUAL "JVM")
      if(word MATCHES "^[0-9][0-9.]*$" AND NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${word}")
        set(path "${word}") # the version of a fetched JDK
      endif()
      string(APPEND jvm_lines "_nmt_use_jvm(${path})\n")
      math(EXPR jvms "${jvms} + 1")
    elseif(keyword STREQUAL "BASELINE")
      math(EXPR baselines "${baselines} + 1")
      string(APPEND jvm_lines "set(baseline_${baselines} ${path})\n")
    else()
      string(APPEND folder_lines "_nmt_discover(${path})\n")
      string(APPEND folders " ${path}")
    endif()
  endwhile()
  if(folder_lines STREQUAL "")
    message(FATAL_ERROR "no folder is given; ${usage}")
  endif()

  if(baselines AND NOT baselines EQUAL jvms)
    message(FATAL_ERROR "BASELINE takes one folder for each JDK; ${usage}")
  endif()
  # No scenario's own test can fail for an outcome whose scenario is gone.
  foreach(jvm RANGE ${baselines})
    if(jvm)
      set(test "\"\${last_suite}:check@\${jvm_name_${jvm}}\"")
      string(APPEND folder_lines
             "add_test(${test} \"\${scn}\" check --baseline \"\${baseline_${jvm}}\"${folders})\n"
             "_nmt_label_baseline_check(${test} ${jvm})\n")
    endif()
  endforeach()

  string(MD5 call "${CMAKE_CURRENT_BINARY_DIR}${jvm_lines}${folder_lines}")
  string(SUBSTRING "nmt-scenarios-${call}" 0 22 stem)
  _nmt_locate_scn(scn_line ${stem})
  _nmt_quote_path(module "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/nmt-discover.cmake")
  set(script "${CMAKE_CURRENT_BINARY_DIR}/${stem}.cmake")
  file(WRITE "${script}" "include(${module})\n${scn_line}set(has_baselines ${baselines})\n${jvm_lines}${folder_lines}")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
  enable_testing()
  set(CMAKE_TESTING_ENABLED ${CMAKE_TESTING_ENABLED} PARENT_SCOPE) # or it ends with this function

  # Builds scn even where this project was added with EXCLUDE_FROM_ALL.
  add_custom_target(${stem} ALL)
  add_dependencies(${stem} nmt::scn)
endfunction()
