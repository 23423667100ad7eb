# The CMake package, the pkg-config files, and CPack's archives.
include(CMakePackageConfigHelpers)

set(folder lib/cmake/Voxloom)
configure_file(VoxloomConfig.cmake ${PROJECT_BINARY_DIR}/${folder}/VoxloomConfig.cmake COPYONLY)
# Programs keep working with every later release.
write_basic_package_version_file(${PROJECT_BINARY_DIR}/${folder}/VoxloomConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
export(EXPORT Voxloom NAMESPACE Voxloom:: FILE ${PROJECT_BINARY_DIR}/${folder}/VoxloomTargets.cmake)
install(EXPORT Voxloom NAMESPACE Voxloom:: FILE VoxloomTargets.cmake DESTINATION ${folder})
install(FILES VoxloomConfig.cmake ${PROJECT_BINARY_DIR}/${folder}/VoxloomConfigVersion.cmake
  DESTINATION ${folder})

set(modules voxloom-sdk)
if(NOT VOXLOOM_SDK_ONLY)
  list(APPEND modules voxloom)
endif()
foreach(module IN LISTS modules)
  configure_file(${module}.pc.in ${module}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${module}.pc DESTINATION lib/pkgconfig)
endforeach()
install(FILES ../LICENSE ../README.md DESTINATION share/doc/voxloom)
install(FILES voxloom.bash DESTINATION share/bash-completion/completions RENAME voxloom)
install(DIRECTORY ../docs DESTINATION share/doc/voxloom)
install(DIRECTORY ../apps/examples DESTINATION share/voxloom)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_NAME voxloom)
  set(CPACK_PACKAGE_CONTACT "The Voxloom project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-libopencl1, libvulkan1")
  set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
  include(CPack)
endif()
