# These run the command with 1 GB of address space, in which no sanitizer starts.
if(CMAKE_CXX_FLAGS_DEBUG MATCHES "-fsanitize" OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

add_test(NAME limits COMMAND ${PROJECT_BINARY_DIR}/python/bin/python -B -m pytest -q -p no:cacheprovider
  ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(limits PROPERTIES TIMEOUT 3000 ENVIRONMENT "VOXLOOM=$<TARGET_FILE:voxloom_cli>")
