# For its header only: src/native_stack.c says why it is not linked.
pkg_check_modules(NMT_UNWIND REQUIRED libunwind)

# Compiled once for both libraries. Only what the headers mark NMT_API is exported.
file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(nmt_objects OBJECT ${sources})
set_target_properties(nmt_objects PROPERTIES
  C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
target_compile_options(nmt_objects PRIVATE -fno-semantic-interposition -fno-plt)
target_include_directories(nmt_objects PRIVATE include ${NMT_UNWIND_INCLUDE_DIRS})
target_link_libraries(nmt_objects PRIVATE Threads::Threads)

add_library(nmt_shared SHARED $<TARGET_OBJECTS:nmt_objects>)
add_library(nmt::nmt ALIAS nmt_shared)
set_target_properties(nmt_shared PROPERTIES
  EXPORT_NAME nmt VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_options(nmt_shared PRIVATE LINKER:-Bsymbolic-functions)

add_library(nmt_static STATIC $<TARGET_OBJECTS:nmt_objects>)
add_library(nmt::static ALIAS nmt_static)
set_target_properties(nmt_static PROPERTIES EXPORT_NAME static)

foreach(library nmt_shared nmt_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME nmt)
  target_include_directories(${library} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  # A plain flag, so that the installed package has no other package to find.
  target_link_libraries(${library} PRIVATE -pthread)
endforeach()

install(TARGETS nmt_shared nmt_static EXPORT nmt-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/nmt TYPE INCLUDE)
install_pkg_config(nmt)
