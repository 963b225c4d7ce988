# ci/bench runs this; it is no test. HotSpot needs the frame pointers to walk the stack.
add_executable(nmt_bench bench.c contenders.c hotspot.c)
target_compile_options(nmt_bench PRIVATE -fno-omit-frame-pointer)
target_link_libraries(nmt_bench PRIVATE scn_core Threads::Threads)
