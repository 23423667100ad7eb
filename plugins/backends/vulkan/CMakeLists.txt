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
find_program(VOXLOOM_GLSLANG glslangValidator)
if(NOT TARGET glslang::glslang-default-resource-limits OR NOT VOXLOOM_GLSLANG)
  voxloom_skip_plugin(
    "glslang 12 or later is missing (Debian: glslang-dev, glslang-tools and spirv-tools)")
endif()

# Compiled here, because starting glslang would take longer than most copies.
set(copy_box ${CMAKE_CURRENT_BINARY_DIR}/copy_box.comp.h)
add_custom_command(OUTPUT ${copy_box} DEPENDS copy_box.comp VERBATIM
  COMMAND ${VOXLOOM_GLSLANG} --quiet --target-env vulkan1.2 --vn copy_box_spirv -o ${copy_box}
    ${CMAKE_CURRENT_SOURCE_DIR}/copy_box.comp)

voxloom_bundled_plugin(backend_vulkan
  SOURCES api.cpp backend.cpp batch.cpp box_copier.cpp buffer.cpp compiler.cpp device.cpp driver.cpp
    features.cpp limits.cpp loop_guard.cpp program.cpp properties.cpp queue.cpp source.cpp
    ${copy_box}
  TEXTS elementary.glsl float32.glsl float64.glsl prelude.glsl
  LIBRARIES glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits
    ${CMAKE_DL_LIBS})
target_include_directories(backend_vulkan SYSTEM
  PRIVATE ${VOXLOOM_VULKAN_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
set_property(SOURCE properties.cpp PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}/..)
