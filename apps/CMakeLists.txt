add_subdirectory(cli)
install(DIRECTORY examples/ DESTINATION share/voxloom/examples)
