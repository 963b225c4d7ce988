pkg_check_modules(NMT_UNWIND REQUIRED IMPORTED_TARGET GLOBAL libunwind)

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(nmt_static STATIC ${sources})
set_target_properties(nmt_static PROPERTIES
  OUTPUT_NAME nmt C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
target_include_directories(nmt_static PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(nmt_static PRIVATE PkgConfig::NMT_UNWIND Threads::Threads)
