set(NMT_TEST_JVMS "" CACHE STRING "JDKs on whose tracker ctest also runs each scenario")

if(NMT_TEST_JVMS)
  nmt_add_scenarios(DIRECTORY . JVM ${NMT_TEST_JVMS})
else()
  nmt_add_scenarios(DIRECTORY .)
endif()
