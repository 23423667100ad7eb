voxloom_add_test(command_tests SOURCES command_test.cpp unattended_test.cpp)
add_dependencies(command_tests voxloom_cli)
add_test(NAME completion COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/completion_test.sh
  $<TARGET_FILE:voxloom_cli> ${PROJECT_SOURCE_DIR}/packaging/voxloom.bash)
