find_package(ITK 5.2 QUIET COMPONENTS ITKBiasCorrection ITKCurvatureFlow ITKRegistrationMethodsv4)
if(NOT ITK_FOUND)
  voxloom_skip_plugin("n4_bias, curvature_flow and register need ITK 5 (libinsighttoolkit5-dev)")
endif()

# ITK's filters, for this plugin and for the tests.
add_library(voxloom_itk_filters INTERFACE)
target_include_directories(voxloom_itk_filters SYSTEM INTERFACE ${ITK_INCLUDE_DIRS})
target_link_libraries(voxloom_itk_filters INTERFACE ${ITK_LIBRARIES})
target_compile_options(voxloom_itk_filters INTERFACE
  "SHELL:-include \"${CMAKE_CURRENT_SOURCE_DIR}/pose_as_gcc.hpp\"")

voxloom_bundled_plugin(ops_itk
  SOURCES curvature_flow.cpp n4_bias.cpp plugin.cpp register.cpp
  LIBRARIES voxloom_itk_filters)
