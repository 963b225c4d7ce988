# Each script uses the project from outside, with the checks of ../cli/lib.sh.
file(GLOB scripts CONFIGURE_DEPENDS *.sh)
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  add_test(NAME package/${name} COMMAND bash "${script}")
  set_tests_properties(package/${name} PROPERTIES LABELS package RESOURCE_LOCK install_manifest SKIP_RETURN_CODE 77
    ENVIRONMENT "SCN=$<TARGET_FILE:scn>;BUILD=${PROJECT_BINARY_DIR}")
endforeach()
