# A plugin of ours: built into lib/voxloom/ and installed there with its manifest.
function(voxloom_bundled_plugin name)
  set(folder ${PROJECT_BINARY_DIR}/lib/voxloom)
  voxloom_add_plugin(${name} FOLDER ${folder} ${ARGN})
  set_target_properties(${name} PROPERTIES INSTALL_RPATH "$ORIGIN/..")
  target_compile_definitions(${name} PRIVATE VOXLOOM_VERSION="${PROJECT_VERSION}")
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  set_property(GLOBAL APPEND PROPERTY VOXLOOM_PLUGINS ${name})
  install(TARGETS ${name} LIBRARY DESTINATION lib/voxloom)
  install(FILES ${folder}/${name}.manifest DESTINATION lib/voxloom)
endfunction()

# Leaves out the calling folder's plugin, or stops if VOXLOOM_REQUIRE_ALL is set.
macro(voxloom_skip_plugin reason)
  if(VOXLOOM_REQUIRE_ALL)
    message(FATAL_ERROR "${reason}")
  endif()
  message(WARNING "${reason}, so this plugin is left out")
  return()
endmacro()

# For plugins with vector code. Loops may assume that floats neither trap nor set errno.
find_package(hwy REQUIRED)
add_library(voxloom_vector_code INTERFACE)
target_link_libraries(voxloom_vector_code INTERFACE hwy::hwy)
target_compile_options(voxloom_vector_code INTERFACE
  $<$<NOT:$<CONFIG:Debug>>:-O3> -fno-math-errno -fno-trapping-math)
set(disabled_targets "HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # Our kernels keep vectors in arrays, which those of SVE cannot be, having no fixed size.
  set(disabled_targets "HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128")
endif()
target_compile_definitions(voxloom_vector_code INTERFACE "HWY_DISABLED_TARGETS=(${disabled_targets})")

file(GLOB projects CONFIGURE_DEPENDS */*/CMakeLists.txt)
foreach(project IN LISTS projects)
  cmake_path(GET project PARENT_PATH folder)
  cmake_path(RELATIVE_PATH folder)
  if(NOT folder IN_LIST VOXLOOM_WITHOUT)
    add_subdirectory(${folder})
  endif()
endforeach()
