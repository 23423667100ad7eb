# What version 1 promised must keep working. Nothing in version-1/ changes once that is released.
set(frozen ${CMAKE_CURRENT_SOURCE_DIR}/version-1)
set(kernel_files KERNELS ${frozen}/plugins/slope.kernel)
set(reduction_files KERNELS ${frozen}/plugins/count.kernel)
foreach(kind expression format host kernel reduction)
  set(target version_1_${kind})
  voxloom_add_plugin(${target} FOLDER ${CMAKE_CURRENT_BINARY_DIR}/${target}
    SOURCES ${frozen}/plugins/${kind}.c ${${kind}_files})
  target_include_directories(${target} BEFORE PRIVATE ${frozen}/include)
  add_test(NAME ${target} COMMAND voxloom_cli plugin check $<TARGET_FILE:${target}> --timeout 600)
  set_tests_properties(${target} PROPERTIES TIMEOUT 3000
    ENVIRONMENT VOXLOOM_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache)
endforeach()

add_test(NAME version_1_promises COMMAND ${PROJECT_BINARY_DIR}/python/bin/python -B -m pytest -q
  -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(version_1_promises PROPERTIES ENVIRONMENT
  "VOXLOOM=$<TARGET_FILE:voxloom_cli>;CC=${CMAKE_C_COMPILER};PYTHONPATH=${PROJECT_BINARY_DIR}/site")
