voxloom_add_test(planner_property_tests SOURCES property_test.cpp random_pipeline.cpp)

# The counting backend wraps OpenCL's.
if(TARGET backend_opencl)
  set(plugins ${CMAKE_CURRENT_BINARY_DIR}/plugins)
  voxloom_add_plugin(counting_backend FOLDER ${plugins}
    SOURCES plugins/counting_backend.cpp LIBRARIES ${CMAKE_DL_LIBS})
  target_compile_definitions(counting_backend PRIVATE
    WRAPPED_BACKEND="$<TARGET_FILE:backend_opencl>")
  add_dependencies(counting_backend backend_opencl)
  voxloom_add_plugin(host_operations FOLDER ${plugins} SOURCES plugins/host_operations.cpp)

  set(sources fusion_test.cpp memory_test.cpp parts_test.cpp placement_test.cpp)
  voxloom_add_test(planner_counted_tests SOURCES ${sources} random_pipeline.cpp)
  add_dependencies(planner_counted_tests counting_backend host_operations)
  target_link_libraries(planner_counted_tests PRIVATE ${CMAKE_DL_LIBS})
  set_property(SOURCE ${sources} PROPERTY COMPILE_DEFINITIONS TEST_PLUGIN_FOLDER="${plugins}")
endif()
