# The steps of scripts/test: each suite's `run`, then each `lint`.
cmake_minimum_required(VERSION 3.18)
project(sortid_suites NONE)
enable_testing()

# The longest first, so that the jobs end together.
set(suites python node ruby apps server lint c sql web interop faults cli fuzz docs)

file(GLOB unlisted RELATIVE ${PROJECT_SOURCE_DIR} */run */lint)
set(cost 1000)
foreach(script run lint)
  foreach(suite IN LISTS suites)
    if(script STREQUAL run OR ${suite}/${script} IN_LIST unlisted)
      add_test(NAME ${suite}/${script} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
        COMMAND bash -c "(time ./${suite}/${script}) >\"$0\" 2>&1 </dev/null"
                ${PROJECT_BINARY_DIR}/${suite}-${script}.log)
      math(EXPR cost "${cost} - 1")
      set_tests_properties(${suite}/${script} PROPERTIES COST ${cost})
      list(REMOVE_ITEM unlisted ${suite}/${script})
    endif()
  endforeach()
endforeach()
if(unlisted)
  message(FATAL_ERROR "tests/CMakeLists.txt does not list the suite of ${unlisted}")
endif()
