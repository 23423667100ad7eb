voxloom_add_test(unit_tests
  SOURCES api_test.cpp function_test.cpp expression_test.cpp pipeline_test.cpp selector_test.cpp)
