cmake_minimum_required(VERSION 3.25)
project(Sharpen LANGUAGES C CXX)

find_package(Voxloom REQUIRED)

voxloom_add_plugin(sharpen SOURCES sharpen.cpp)
install(TARGETS sharpen LIBRARY DESTINATION .)
install(FILES ${PROJECT_BINARY_DIR}/sharpen.manifest DESTINATION .)
