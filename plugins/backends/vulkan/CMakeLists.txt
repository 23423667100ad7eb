# The loader is opened at run time, so only its headers are needed here.
find_path(VOXLOOM_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h)
if(NOT VOXLOOM_VULKAN_INCLUDE_DIR)
  voxloom_skip_plugin("The Vulkan headers are missing (Debian: libvulkan-dev)")
endif()

# glslang's package names these targets without looking for them.
find_package(Threads REQUIRED)
find_package(SPIRV-Tools CONFIG QUIET)
find_package(SPIRV-Tools-opt CONFIG QUIET)
find_package(SPIRV-Tools-link CONFIG QUIET)
find_package(glslang CONFIG QUIET)
if(NOT TARGET glslang::glslang-default-resource-limits)
  voxloom_skip_plugin("glslang 12 or later is missing (Debian: glslang-dev and spirv-tools)")
endif()

voxloom_bundled_plugin(backend_vulkan
  SOURCES api.cpp backend.cpp batch.cpp buffer.cpp compiler.cpp device.cpp driver.cpp features.cpp
    limits.cpp loop_guard.cpp program.cpp properties.cpp queue.cpp source.cpp
  TEXTS elementary.glsl float32.glsl float64.glsl prelude.glsl
  LIBRARIES glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits
    ${CMAKE_DL_LIBS})
target_include_directories(backend_vulkan SYSTEM PRIVATE ${VOXLOOM_VULKAN_INCLUDE_DIR})
set_property(SOURCE properties.cpp PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}/..)
