find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)

# Off when building for another C library than that of the interpreter at hand.
option(SORTID_PYTHON_SOABI "Put the interpreter's ABI tag in the extension's name" ON)
if(SORTID_PYTHON_SOABI)
  set(abi_tag WITH_SOABI)
endif()

set(swig_output ${PROJECT_SOURCE_DIR}/bindings/generated/python_wrap.c)
python_add_library(_native MODULE ${abi_tag} native/unity.c ${swig_output})
target_include_directories(_native PRIVATE native)
target_link_libraries(_native PRIVATE sortid_static)
target_compile_definitions(sortid_static PRIVATE SORTID_EXPRESS)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Unloading would forget which ids this process has made.
  target_link_options(_native PRIVATE -Wl,-z,nodelete)
  target_compile_options(_native PRIVATE -fno-plt)
  target_compile_options(sortid_static PRIVATE -fno-plt)
endif()

install(TARGETS _native DESTINATION sortid COMPONENT python)
install(TARGETS sortid_cli DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
