# Without a card, NVRTC can still compile every kernel that the tests run through OpenCL.
find_library(VOXLOOM_NVRTC NAMES nvrtc libnvrtc.so.13 libnvrtc.so.12
  HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES lib64 lib)
if(NOT TARGET backend_opencl)
  return()
endif()

set(cuda ${PROJECT_SOURCE_DIR}/plugins/backends/cuda)
voxloom_add_plugin(backend_nvrtc NO_MANIFEST
  SOURCES nvrtc_backend.cpp ${cuda}/compiler.cpp ${cuda}/source.cpp
  TEXTS ${cuda}/prelude.cu
  LIBRARIES ${CMAKE_DL_LIBS})
target_include_directories(backend_nvrtc PRIVATE ${cuda})
target_compile_definitions(backend_nvrtc PRIVATE OPENCL_PLUGIN="$<TARGET_FILE:backend_opencl>")

if(VOXLOOM_NVRTC)
  foreach(suite conformance_tests dialect_tests)
    voxloom_register_test(${suite}_nvrtc ${suite} FILTER "*/nvrtc:-*Backends*" ENVIRONMENT
      VOXLOOM_NVRTC=${VOXLOOM_NVRTC} VOXLOOM_TEST_DEVICES=nvrtc
      VOXLOOM_PLUGIN_PATH=${CMAKE_CURRENT_BINARY_DIR})
  endforeach()
endif()
