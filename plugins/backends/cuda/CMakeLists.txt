# Builds with Voxloom, or on its own against an installed one. It needs no CUDA toolkit to build.
cmake_minimum_required(VERSION 3.25)

set(files
  SOURCES addresses.cpp api.cpp backend.cpp compiler.cpp device.cpp driver.cpp program.cpp queue.cpp
    source.cpp
  TEXTS prelude.cu
  LIBRARIES ${CMAKE_DL_LIBS})

if(COMMAND voxloom_bundled_plugin)
  voxloom_bundled_plugin(backend_cuda ${files})
else()
  project(VoxloomCuda LANGUAGES C CXX)
  find_package(Voxloom REQUIRED)
  voxloom_add_plugin(backend_cuda ${files})
  target_compile_definitions(backend_cuda PRIVATE VOXLOOM_VERSION="${Voxloom_VERSION}")
  install(TARGETS backend_cuda LIBRARY DESTINATION lib/voxloom)
  install(FILES ${PROJECT_BINARY_DIR}/backend_cuda.manifest DESTINATION lib/voxloom)
endif()
