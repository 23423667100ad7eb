# The Python package, from the build folder and from a wheel. ./dev test installs what these need.
if(NOT TARGET voxloom_python)
  add_test(NAME python_package COMMAND ${CMAKE_COMMAND} -E cat "the Python package was not built")
  if(NOT DEFINED ENV{CI})
    set_tests_properties(python_package PROPERTIES DISABLED ON)
  endif()
  return()
endif()

# voxloom_python_test(<name> <file or folder> [<NAME=value>...])
function(voxloom_python_test name path)
  add_test(NAME python_${name}
    COMMAND ${PROJECT_BINARY_DIR}/python/bin/python -B -m pytest -q -p no:cacheprovider ${path})
  set(variables PYTHONPATH=${PROJECT_BINARY_DIR}/site PYTHONDONTWRITEBYTECODE=1
    VOXLOOM=$<TARGET_FILE:voxloom_cli> VOXLOOM_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache ${ARGN})
  set_tests_properties(python_${name} PROPERTIES TIMEOUT 3000 ENVIRONMENT "${variables}")
endfunction()

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM name)
  string(REGEX REPLACE "^test_" "" name ${name})
  voxloom_python_test(${name} ${module})
endforeach()

voxloom_add_plugin(python_third_party SOURCES third_party.cpp
  FOLDER ${CMAKE_CURRENT_BINARY_DIR}/third_party)
foreach(fault crash_on_load exit_on_load hang_on_load crash_in_driver hang_in_driver)
  voxloom_add_plugin(${fault} NO_MANIFEST SOURCES faulty.cpp FOLDER ${CMAKE_CURRENT_BINARY_DIR}/faulty)
  target_compile_definitions(${fault} PRIVATE FAULT="${fault}")
endforeach()

add_library(mock_cuda SHARED mock_cuda/compiler.cpp mock_cuda/driver.cpp)
set(mock ${CMAKE_CURRENT_BINARY_DIR}/mock_cuda)
set_target_properties(mock_cuda PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${mock} CXX_VISIBILITY_PRESET default)
voxloom_python_test(mock_cuda ${CMAKE_CURRENT_SOURCE_DIR}/mock_cuda LD_LIBRARY_PATH=${mock}
  VOXLOOM_NVRTC=${mock}/libcuda.so.1 VOXLOOM_TEST_MOCK_CUDA=1)

add_executable(call_time call_time.cpp)
target_link_libraries(call_time PRIVATE Voxloom::voxloom)
set_target_properties(call_time PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_subdirectory(cluster)
