set(probes ${CMAKE_CURRENT_BINARY_DIR}/probes)
voxloom_add_plugin(dialect_probes FOLDER ${probes}
  SOURCES probes/plugin.cpp
  GPU_KERNELS probes/bits.kernel probes/broken.kernel probes/copy.kernel probes/ids.kernel
    probes/next_double.kernel probes/reverse.kernel probes/shift.kernel probes/spin.kernel
    probes/tally.kernel)

get_property(backends GLOBAL PROPERTY VOXLOOM_PLUGINS)
list(FILTER backends INCLUDE REGEX "^backend_")
voxloom_add_test(dialect_tests
  SOURCES arithmetic_test.cpp backend_test.cpp device_test.cpp integer_test.cpp kernel_test.cpp
    operand_test.cpp
  PLUGINS dialect_probes ops_pointwise ${backends})
target_link_libraries(dialect_tests PRIVATE ${CMAKE_DL_LIBS})
set_property(SOURCE kernel_test.cpp PROPERTY COMPILE_DEFINITIONS PROBES_FOLDER="${probes}")
set_property(SOURCE backend_test.cpp
  PROPERTY COMPILE_DEFINITIONS PLUGIN_FOLDER="${PROJECT_BINARY_DIR}/lib/voxloom")

voxloom_register_test(dialect_tests_masked dialect_tests
  ENVIRONMENT VOXLOOM_MASK_FEATURES=float64)

if(TARGET backend_vulkan)
  voxloom_register_test(dialect_tests_validated dialect_tests FILTER "*/vulkan*" ENVIRONMENT
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    VK_LAYER_SETTINGS_PATH=${CMAKE_CURRENT_SOURCE_DIR}/vk_layer_settings.txt)
  set_tests_properties(dialect_tests_validated PROPERTIES
    FAIL_REGULAR_EXPRESSION "Validation (Error|Warning|Performance Warning)")
endif()
