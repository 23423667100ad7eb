find_package(GTest REQUIRED)

add_library(voxloom_test_support STATIC support/devices.cpp support/files.cpp support/volume.cpp)
target_include_directories(voxloom_test_support PUBLIC .)
target_link_libraries(voxloom_test_support PUBLIC Voxloom::voxloom Voxloom::sdk GTest::gmock GTest::gtest_main)
target_compile_definitions(voxloom_test_support PUBLIC
  VOXLOOM_SOURCE_DIR="${PROJECT_SOURCE_DIR}" VOXLOOM_BUILD_DIR="${PROJECT_BINARY_DIR}")
# Tests spend their time compiling, not running.
target_compile_options(voxloom_test_support PUBLIC $<$<NOT:$<CONFIG:Debug>>:-O1>)
voxloom_precompile(voxloom_test_support <gmock/gmock.h> <gtest/gtest.h>)

# voxloom_add_test(<name> SOURCES <file>... [LIBRARIES <library>...] [PLUGINS <target>...])
#
# Builds tests/<name>. Unless PLUGINS names the ones that it needs, it depends on all of ours.
function(voxloom_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;PLUGINS")
  add_executable(${name} ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${name} PRIVATE voxloom_test_support ${arg_LIBRARIES})
  if(NOT arg_LIBRARIES)
    target_precompile_headers(${name} REUSE_FROM voxloom_test_support)
    target_compile_options(${name} PRIVATE -fPIC)
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  endif()
  if(NOT arg_PLUGINS)
    get_property(arg_PLUGINS GLOBAL PROPERTY VOXLOOM_PLUGINS)
  endif()
  add_dependencies(${name} ${arg_PLUGINS})
  voxloom_register_test(${name} ${name})
endfunction()

# voxloom_register_test(<name> <target> [FILTER <GoogleTest filter>] [ENVIRONMENT <NAME=value>...])
function(voxloom_register_test name target)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "FILTER" "ENVIRONMENT")
  if(NOT arg_FILTER)
    set(arg_FILTER "*")
  endif()
  add_test(NAME ${name} COMMAND ${target} --gtest_brief=1 --gtest_filter=${arg_FILTER})
  set_tests_properties(${name} PROPERTIES TIMEOUT 3000
    ENVIRONMENT "VOXLOOM_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache;${arg_ENVIRONMENT}")
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
