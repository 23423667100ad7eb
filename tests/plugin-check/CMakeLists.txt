# `voxloom plugin check` on the templates, on planted faults, and on every plugin of ours.

function(voxloom_check_plugin target)
  add_test(NAME check_${target} COMMAND voxloom_cli plugin check $<TARGET_FILE:${target}> --timeout 600 ${ARGN})
  set_tests_properties(check_${target} PROPERTIES TIMEOUT 3000
    ENVIRONMENT VOXLOOM_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache)
endfunction()

# Iterating on noise until it converges would check nothing more.
set(ops_itk_parameters iterations=2 levels=2 samples=2000)
get_property(ours GLOBAL PROPERTY VOXLOOM_PLUGINS)
foreach(plugin IN LISTS ours)
  # A backend's check already compares every operation on its devices.
  set(devices "")
  if(plugin MATCHES "^ops_")
    set(devices --device cpu)
  endif()
  voxloom_check_plugin(${plugin} ${devices} ${${plugin}_parameters})
endforeach()

foreach(kind backend expression format host kernel reduction)
  set(folder ${PROJECT_SOURCE_DIR}/sdk/templates/${kind})
  file(GLOB kernels ${folder}/*.kernel)
  file(GLOB texts ${folder}/*.inc)
  foreach(language c cpp)
    set(target template_${kind}_${language})
    voxloom_add_plugin(${target} FOLDER ${CMAKE_CURRENT_BINARY_DIR}/${target}
      SOURCES ${folder}/plugin.${language} KERNELS ${kernels} TEXTS ${texts} LIBRARIES ${CMAKE_DL_LIBS})
    if(kind STREQUAL backend)
      # Between them these use barriers, atomics and vectors. The whole catalogue takes minutes.
      voxloom_check_plugin(${target} --only ": gaussian" --only ": threshold_otsu" --only ": relabel")
    else()
      voxloom_check_plugin(${target})
    endif()
  endforeach()
endforeach()

voxloom_add_plugin(planted_faults SOURCES planted_faults.cpp KERNELS ramp.kernel)
add_library(leaky_exports MODULE ../abi/c_plugin.c leaky_exports.c)
target_link_libraries(leaky_exports PRIVATE Voxloom::sdk)
target_compile_definitions(leaky_exports PRIVATE FAULT=NONE)
set_target_properties(leaky_exports PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

voxloom_add_test(plugin_check_tests SOURCES faults_test.cpp)
add_dependencies(plugin_check_tests voxloom_cli planted_faults leaky_exports)
