# Each test plugin has a folder of its own, which a test puts on the plugin path.
set(plugins ${CMAKE_CURRENT_BINARY_DIR}/plugins)
set(sources cache_test.cpp crash_test.cpp device_test.cpp disk_test.cpp growth_test.cpp)
voxloom_add_test(fault_tests SOURCES ${sources})
set_property(SOURCE ${sources} PROPERTY COMPILE_DEFINITIONS TEST_PLUGIN_FOLDER="${plugins}")

voxloom_add_plugin(crashing_format FOLDER ${plugins}/crashing SOURCES plugins/crashing_format.cpp)
add_library(failing_disk MODULE plugins/failing_disk.c)
set_target_properties(failing_disk PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${plugins})
add_dependencies(fault_tests voxloom_cli crashing_format failing_disk)

function(voxloom_add_failing_backend name wrapped)
  voxloom_add_plugin(failing_${name} FOLDER ${plugins}/${name}
    SOURCES plugins/failing_backend.cpp LIBRARIES ${CMAKE_DL_LIBS})
  target_compile_definitions(failing_${name} PRIVATE
    BACKEND_NAME="${name}" WRAPPED_BACKEND="$<TARGET_FILE:${wrapped}>")
  add_dependencies(failing_${name} ${wrapped})
  add_dependencies(fault_tests failing_${name})
endfunction()

voxloom_add_failing_backend(cpu backend_cpu)
if(TARGET backend_opencl)
  voxloom_add_failing_backend(card backend_opencl)
endif()
