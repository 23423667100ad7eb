# What version 1 promised must keep working. Nothing in version-1/ changes once that is released.
set(frozen ${CMAKE_CURRENT_SOURCE_DIR}/version-1)
set(kernel_files KERNELS ${frozen}/plugins/slope.kernel)
set(reduction_files KERNELS ${frozen}/plugins/count.kernel)
set(backend_files TEXTS ${frozen}/plugins/prelude.inc LIBRARIES ${CMAKE_DL_LIBS})
# It compiles each kernel with the system's compiler, so the whole catalogue would take minutes.
set(backend_checks --only ": gaussian" --only ": threshold_otsu")
foreach(kind backend expression format host kernel reduction)
  set(target version_1_${kind})
  voxloom_add_plugin(${target} FOLDER ${CMAKE_CURRENT_BINARY_DIR}/${target}
    SOURCES ${frozen}/plugins/${kind}.c ${${kind}_files})
  target_include_directories(${target} BEFORE PRIVATE ${frozen}/include)
  add_test(NAME ${target} COMMAND voxloom_cli plugin check $<TARGET_FILE:${target}> --timeout 600
    ${${kind}_checks})
  set_tests_properties(${target} PROPERTIES TIMEOUT 3000
    ENVIRONMENT VOXLOOM_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache)
endforeach()

# Source of version 1, built with today's headers.
voxloom_add_plugin(version_1_source_plugin FOLDER ${CMAKE_CURRENT_BINARY_DIR}/source
  SOURCES ${frozen}/source/plugin.cpp
  KERNELS ${frozen}/plugins/count.kernel ${frozen}/plugins/slope.kernel)
add_executable(version_1_source ${frozen}/source/program.cpp)
target_link_libraries(version_1_source PRIVATE Voxloom::voxloom)
set_target_properties(version_1_source PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_compile_options(version_1_source_plugin PRIVATE -O0)
target_compile_options(version_1_source PRIVATE -O0)
add_test(NAME version_1_source COMMAND version_1_source
  $<TARGET_FILE:version_1_source_plugin> ${CMAKE_CURRENT_BINARY_DIR}/source/files)

add_test(NAME version_1_promises COMMAND ${PROJECT_BINARY_DIR}/python/bin/python -B -m pytest -q
  -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(version_1_promises PROPERTIES ENVIRONMENT
  "VOXLOOM=$<TARGET_FILE:voxloom_cli>;CC=${CMAKE_C_COMPILER};PYTHONPATH=${PROJECT_BINARY_DIR}/site")
