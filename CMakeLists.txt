cmake_minimum_required(VERSION 3.18)

file(STRINGS csrc/include/sortid.h version_line REGEX "^#define SORTID_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(sortid VERSION ${version} DESCRIPTION "Sortable unique ids" LANGUAGES C)

option(SORTID_SERVER "Build sortidd (needs libevent, libpq, libcurl and Jansson)" OFF)
option(SORTID_TESTS "Build the C tests (needs Check)" OFF)
option(SORTID_DEBIAN "Add a target that makes a Debian package" OFF)
option(SORTID_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(MSVC)
  if(MSVC_VERSION LESS 1935 AND CMAKE_C_COMPILER_ID STREQUAL MSVC)
    message(FATAL_ERROR "sortid needs the C11 atomics of Visual Studio 2022 17.5 or later")
  endif()
  add_compile_options(/utf-8 $<$<C_COMPILER_ID:MSVC>:/experimental:c11atomics>)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
elseif(SORTID_WERROR)
  add_compile_options(-Wall -Wextra -Werror)
endif()

include(GNUInstallDirs)
find_package(Threads REQUIRED)

function(add_core name kind)
  add_library(${name} ${kind} csrc/sortid.c)
  add_library(sortid::${name} ALIAS ${name})
  set_target_properties(${name} PROPERTIES OUTPUT_NAME sortid)
  target_include_directories(${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/csrc/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${name} PRIVATE ${CMAKE_THREAD_LIBS_INIT} $<$<BOOL:${WIN32}>:bcrypt>)
endfunction()

add_core(sortid_static STATIC)
if(MSVC)
  # sortid.lib is the DLL's import library.
  set_target_properties(sortid_static PROPERTIES OUTPUT_NAME sortid_static)
endif()
add_subdirectory(csrc/cli)

# A wheel holds only the extension module and the command.
if(SKBUILD)
  add_subdirectory(python)
  return()
endif()

add_core(sortid SHARED)
target_compile_definitions(sortid PRIVATE SORTID_BUILD_SHARED)
set_target_properties(sortid PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Unloading would forget which ids this process has made.
  target_link_options(sortid PRIVATE -Wl,-z,nodelete)
endif()

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/sortid)
write_basic_package_version_file(sortid-config-version.cmake COMPATIBILITY AnyNewerVersion)
file(RELATIVE_PATH pkgconfig_to_include
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(csrc/sortid.pc.in sortid.pc @ONLY)

install(TARGETS sortid sortid_static EXPORT sortid)
install(EXPORT sortid NAMESPACE sortid:: FILE sortid-config.cmake DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/sortid-config-version.cmake DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/sortid.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES csrc/include/sortid.h TYPE INCLUDE)

if(SORTID_SERVER)
  add_subdirectory(csrc/server)
endif()
if(SORTID_DEBIAN)
  include(cmake/debian.cmake)
endif()
if(SORTID_TESTS)
  enable_testing()
  add_subdirectory(tests/c)
endif()
