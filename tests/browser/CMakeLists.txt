add_test(NAME browser/compare_page COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/compare_page.sh")
set_tests_properties(browser/compare_page PROPERTIES LABELS browser SKIP_RETURN_CODE 77
  ENVIRONMENT "SCN=$<TARGET_FILE:scn>;G_SLICE=always-malloc")
