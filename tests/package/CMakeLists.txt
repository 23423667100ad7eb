# What outsiders do with an install. Each script works in a new folder, on a copy that has been moved.
set(prefix ${CMAKE_CURRENT_BINARY_DIR}/prefix)
add_test(NAME package_install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${PROJECT_BINARY_DIR} ${prefix})
set_tests_properties(package_install PROPERTIES FIXTURES_SETUP package)

file(GLOB scripts CONFIGURE_DEPENDS *_test.sh)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME package_${name} COMMAND ${script} ${prefix} ${PROJECT_SOURCE_DIR})
  set_tests_properties(package_${name} PROPERTIES FIXTURES_REQUIRED package TIMEOUT 3000 SKIP_RETURN_CODE 77
    ENVIRONMENT VOXLOOM_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache)
endforeach()

# Built here too, so that the compiler's warnings and the linter see them.
set(examples ${PROJECT_SOURCE_DIR}/apps/examples)
add_library(example_sources OBJECT ${examples}/embedding/count_nuclei.cpp ${examples}/plugin/sharpen.cpp)
target_link_libraries(example_sources PRIVATE Voxloom::voxloom Voxloom::sdk)
