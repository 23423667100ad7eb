voxloom_add_test(batch_tests
  SOURCES items_test.cpp manifest_test.cpp names_test.cpp resume_test.cpp thumbnail_test.cpp)
