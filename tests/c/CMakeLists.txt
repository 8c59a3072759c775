# test_portable, test_statistics and test_internals need only C11 and Check. Python runs on the
# building machine. OpenSSL and the POSIX tests can be left out for targets that lack them.
option(SORTID_TEST_OPENSSL "Compare the hashes and ChaCha20 with OpenSSL 3" ON)
option(SORTID_TEST_POSIX "Test threads and forks (needs Linux)" ON)
set(SORTID_TEST_SLOWDOWN 1 CACHE STRING "Divides the number of ids in the thread tests")

find_package(PkgConfig REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
pkg_check_modules(check REQUIRED IMPORTED_TARGET check)

# The TypeID specification's own cases are run too where a copy lies beside the checkout.
set(row_files ${PROJECT_SOURCE_DIR}/tests/vectors.json)
if(EXISTS ${PROJECT_SOURCE_DIR}/../shared/typeid-spec.json)
  list(APPEND row_files ${PROJECT_SOURCE_DIR}/../shared/typeid-spec.json)
endif()
add_custom_command(OUTPUT rows.c
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/rows_to_c.py rows.c ${row_files}
  DEPENDS rows_to_c.py ${row_files})
# Only data: instrumenting it would take longer than all the tests.
set_source_files_properties(rows.c PROPERTIES COMPILE_OPTIONS "-O0;-g0;-fno-sanitize=all")

add_library(test_support STATIC support.c ${CMAKE_CURRENT_BINARY_DIR}/rows.c)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/csrc/include)
target_link_libraries(test_support PUBLIC PkgConfig::check Threads::Threads m)

add_custom_target(c_tests)
function(add_c_test name)
  add_executable(test_${name} EXCLUDE_FROM_ALL ${name}.c ${ARGN})
  target_link_libraries(test_${name} PRIVATE test_support sortid_static)
  add_dependencies(c_tests test_${name})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

add_c_test(portable vectors.c properties.c order.c steering.c specs.c columns.c finding.c)
add_c_test(statistics)
add_c_test(internals)
# Check would otherwise fork once for each of some thousand rows.
set_tests_properties(portable statistics internals PROPERTIES ENVIRONMENT CK_FORK=no)

if(SORTID_TEST_OPENSSL)
  find_package(OpenSSL 3 REQUIRED)
  target_compile_definitions(test_internals PRIVATE HAVE_OPENSSL)
  target_link_libraries(test_internals PRIVATE OpenSSL::Crypto)
endif()
if(SORTID_TEST_POSIX)
  add_c_test(posix threads.c fork.c restoring.c)
  target_compile_definitions(test_posix PRIVATE SLOWDOWN=${SORTID_TEST_SLOWDOWN})
  add_c_test(express)
  target_compile_definitions(sortid_static PRIVATE SORTID_EXPRESS)
  target_link_options(test_express PRIVATE -Wl,--wrap=clock_gettime,--wrap=time,--wrap=getrandom)
  add_c_test(leases leases/protocol.c leases/process.c leases/overlap.c)
  target_compile_definitions(test_leases PRIVATE SLOWDOWN=${SORTID_TEST_SLOWDOWN}
    RELEASED_RECORD="${PROJECT_SOURCE_DIR}/tests/server/fixtures/lease-record-v1.json")
endif()
