# libFuzzer targets, which ci/fuzz-parsers builds and runs. Other builds only compile them.
option(NMT_LIBFUZZER "Link the libFuzzer targets, which needs clang" OFF)
mark_as_advanced(NMT_LIBFUZZER)

foreach(name report scenario)
  if(NMT_LIBFUZZER)
    add_executable(fuzz_${name} ${name}.c)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${name}.c)
  endif()
  target_link_libraries(fuzz_${name} PRIVATE scn_core)
endforeach()
