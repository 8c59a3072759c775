find_package(PkgConfig REQUIRED)
pkg_check_modules(SORTIDD_LIBRARIES REQUIRED IMPORTED_TARGET
  libevent_core>=2.1 libpq>=10 libcurl jansson>=2.10)

add_executable(sortidd
  backlog.c buffer.c clock.c main.c metrics.c options.c report.c source.c source_spec.c waiter.c
  net/connection.c net/http.c net/http_body.c net/http_parser.c net/http_response.c
  net/listener.c net/thrift.c net/thrift_parser.c net/token.c
  lease/etcd_client.c lease/lease.c
  lease/postgresql_client.c
  lease/store.c lease/store_etcd.c lease/store_postgresql.c
  ../report/inspect_json.c ../report/inspection.c)
target_compile_definitions(sortidd PRIVATE _GNU_SOURCE)
target_include_directories(sortidd PRIVATE .)
target_link_libraries(sortidd PRIVATE sortid_static PkgConfig::SORTIDD_LIBRARIES Threads::Threads)

install(TARGETS sortidd)
install(DIRECTORY share/ DESTINATION ${CMAKE_INSTALL_DATADIR}/sortid)
