add_library(nmt_fixture STATIC fixture.c fake_allocator.c)
target_include_directories(nmt_fixture PUBLIC "${PROJECT_SOURCE_DIR}/nmt/src")
target_link_libraries(nmt_fixture PUBLIC nmt_static test_main Threads::Threads)

file(GLOB sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  string(REGEX REPLACE "^test_" "" module "${name}")
  add_executable(nmt_${name} "${source}")
  target_link_libraries(nmt_${name} PRIVATE nmt_fixture)
  add_test(NAME unit/nmt/${module} COMMAND nmt_${name})
  set_tests_properties(unit/nmt/${module} PROPERTIES LABELS unit)
endforeach()

# libnmt in real programs: real stacks, a real debugger, real threads and the manual's example.
foreach(optimisation IN ITEMS O0 O2)
  add_executable(nmt_stacks_${optimisation} real/stacks.c)
  target_compile_options(nmt_stacks_${optimisation} PRIVATE -${optimisation} -fomit-frame-pointer)
  target_link_libraries(nmt_stacks_${optimisation} PRIVATE nmt_fixture)
  add_test(NAME real/stacks_${optimisation} COMMAND nmt_stacks_${optimisation})
  set_tests_properties(real/stacks_${optimisation} PROPERTIES LABELS real)
endforeach()

# The running program is then the loader, and not the file that has the names.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_test(NAME real/stacks_under_the_loader
           COMMAND /lib64/ld-linux-x86-64.so.2 $<TARGET_FILE:nmt_stacks_O2>)
  set_tests_properties(real/stacks_under_the_loader PROPERTIES LABELS real)
endif()

add_executable(nmt_system_calls real/system_calls.c)
target_link_libraries(nmt_system_calls PRIVATE nmt_fixture)
target_link_options(nmt_system_calls PRIVATE
  LINKER:--wrap=mmap,--wrap=mmap64,--wrap=mprotect,--wrap=dlsym,--wrap=nanosleep)
add_test(NAME real/system_calls COMMAND nmt_system_calls)
set_tests_properties(real/system_calls PROPERTIES LABELS real)

add_executable(nmt_debuggee real/debuggee.c)
target_compile_options(nmt_debuggee PRIVATE -g)
target_include_directories(nmt_debuggee PRIVATE "${PROJECT_SOURCE_DIR}/nmt/src")
target_link_libraries(nmt_debuggee PRIVATE nmt_static Threads::Threads)
add_test(NAME real/gdb COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/real/gdb.sh")
set_tests_properties(real/gdb PROPERTIES
  LABELS real ENVIRONMENT "DEBUGGEE=$<TARGET_FILE:nmt_debuggee>")

add_executable(nmt_stress real/stress.c)
target_link_libraries(nmt_stress PRIVATE nmt_static Threads::Threads)
add_test(NAME real/threads COMMAND nmt_stress)
set_tests_properties(real/threads PROPERTIES LABELS "real;threads" TIMEOUT 300)

foreach(name IN ITEMS fork unreadable)
  add_executable(nmt_${name} real/${name}.c)
  target_link_libraries(nmt_${name} PRIVATE nmt_static Threads::Threads)
  add_test(NAME real/${name} COMMAND env ./nmt_${name})
  set_tests_properties(real/${name} PROPERTIES LABELS real SKIP_RETURN_CODE 77)
endforeach()
# LeakSanitizer cannot work once the main thread has exited.
set_tests_properties(real/unreadable PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)

add_executable(nmt_embed "${PROJECT_SOURCE_DIR}/docs/examples/embed.c")
target_link_libraries(nmt_embed PRIVATE nmt::nmt)
add_test(NAME real/embed COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/real/embed.sh")
set_tests_properties(real/embed PROPERTIES LABELS real ENVIRONMENT "EMBED=$<TARGET_FILE:nmt_embed>")
