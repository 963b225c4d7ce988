# An outside project. It takes nmt from the repository NMT_GIT_URL if that is set, else as installed.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C)

if(NMT_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(nmt GIT_REPOSITORY "${NMT_GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(nmt)
else()
  find_package(nmt 1.0 REQUIRED)
endif()

nmt_add_scenarios(DIRECTORY scenarios)

foreach(library nmt static)
  add_executable(with_${library} main.c)
  target_link_libraries(with_${library} PRIVATE nmt::${library})
  add_test(NAME with_${library} COMMAND with_${library})
endforeach()
