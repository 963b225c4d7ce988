pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Each folder with a CMakeLists.txt is one family of tests.
file(GLOB families CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(family IN LISTS families)
  get_filename_component(folder "${family}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
