# find_package(nmt) gives the targets nmt::nmt, nmt::static, nmt::cmocka and nmt::scn, and the
# function nmt_add_scenarios().
include("${CMAKE_CURRENT_LIST_DIR}/nmt-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/nmt-scenarios.cmake")
