# find_package(nmt) gives the targets nmt::nmt, nmt::static and nmt::scn, and nmt_add_scenarios().
include("${CMAKE_CURRENT_LIST_DIR}/nmt-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/nmt-scenarios.cmake")
