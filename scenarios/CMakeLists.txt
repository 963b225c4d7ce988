set(NMT_TEST_JVMS "" CACHE STRING "JDKs on whose tracker ctest also runs each scenario")

nmt_add_scenarios(DIRECTORY . JVM ${NMT_TEST_JVMS})
