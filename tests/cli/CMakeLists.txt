# Scripts named jvm_*.sh need real JDKs, and carry the label of the other tests that do.
file(GLOB scripts CONFIGURE_DEPENDS *.sh)
list(FILTER scripts EXCLUDE REGEX "/lib\\.sh$")
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  set(labels cli)
  if(name MATCHES "^jvm_")
    list(APPEND labels jvm)
  endif()
  add_test(NAME cli/${name} COMMAND bash "${script}")
  set_tests_properties(cli/${name} PROPERTIES LABELS "${labels}" SKIP_RETURN_CODE 77
    ENVIRONMENT "SCN=$<TARGET_FILE:scn>;BUILD=${PROJECT_BINARY_DIR};G_SLICE=always-malloc")
endforeach()
