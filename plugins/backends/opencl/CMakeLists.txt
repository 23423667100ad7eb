# The loader is opened at run time, so only the headers are needed here.
find_path(VOXLOOM_OPENCL_INCLUDE_DIR CL/cl.h)
if(NOT VOXLOOM_OPENCL_INCLUDE_DIR)
  voxloom_skip_plugin("The OpenCL headers are missing (Debian: opencl-c-headers)")
endif()

voxloom_bundled_plugin(backend_opencl
  SOURCES api.cpp backend.cpp device.cpp driver.cpp program.cpp properties.cpp queue.cpp source.cpp
  TEXTS prelude.cl
  LIBRARIES ${CMAKE_DL_LIBS})
target_include_directories(backend_opencl SYSTEM PRIVATE ${VOXLOOM_OPENCL_INCLUDE_DIR})
set_property(SOURCE properties.cpp PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}/..)
