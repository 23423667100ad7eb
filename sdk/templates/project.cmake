cmake_minimum_required(VERSION 3.25)
project(my_plugin LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# To use another install than the one that wrote this file, set CMAKE_PREFIX_PATH.
find_package(Voxloom REQUIRED HINTS "@PREFIX@")

voxloom_add_plugin(plugin NAME my_plugin @FILES@ LIBRARIES ${CMAKE_DL_LIBS})
install(FILES $<TARGET_FILE:plugin> ${PROJECT_BINARY_DIR}/my_plugin.manifest DESTINATION lib/voxloom)

enable_testing()
add_test(NAME check COMMAND Voxloom::command plugin check $<TARGET_FILE:plugin>)
add_test(NAME example
  COMMAND Voxloom::command run ${PROJECT_SOURCE_DIR}/example.yaml --plugin-path ${PROJECT_BINARY_DIR})
