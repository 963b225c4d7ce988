# ci/bench runs these; they are no tests. HotSpot needs the frame pointers to walk the stack.
add_library(bench_rounds STATIC contenders.c hotspot.c rounds.c)
target_compile_options(bench_rounds PUBLIC -fno-omit-frame-pointer)
target_link_libraries(bench_rounds PUBLIC scn_core Threads::Threads)

add_executable(nmt_bench bench.c)
target_link_libraries(nmt_bench PRIVATE bench_rounds)
add_executable(nmt_bench_jdk one_jdk.c)
target_link_libraries(nmt_bench_jdk PRIVATE bench_rounds)
