cmake_minimum_required(VERSION 3.25)
project(Air LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(ITK REQUIRED COMPONENTS ITKConnectedComponents ITKIOMeta ITKSmoothing ITKThresholding)
include(${ITK_USE_FILE})
find_package(Voxloom REQUIRED)

add_executable(air air.cpp)
target_link_libraries(air PRIVATE Voxloom::itk ${ITK_LIBRARIES})
