voxloom_python_test(cluster ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python_cluster PROPERTIES TIMEOUT 600)
