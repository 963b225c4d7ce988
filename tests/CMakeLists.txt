pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(test_main STATIC test.c)
target_include_directories(test_main PUBLIC .)
target_link_libraries(test_main PUBLIC PkgConfig::CMOCKA)

# Each folder with a CMakeLists.txt is one family of tests.
file(GLOB families CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(family IN LISTS families)
  get_filename_component(folder "${family}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
