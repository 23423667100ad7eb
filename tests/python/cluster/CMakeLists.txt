voxloom_python_test(cluster ${CMAKE_CURRENT_SOURCE_DIR})
