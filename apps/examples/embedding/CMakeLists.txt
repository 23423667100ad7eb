cmake_minimum_required(VERSION 3.25)
project(CountNuclei LANGUAGES C CXX)

find_package(Voxloom REQUIRED)

add_executable(count_nuclei count_nuclei.cpp)
target_link_libraries(count_nuclei PRIVATE Voxloom::voxloom)
