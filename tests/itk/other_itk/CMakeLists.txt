# A program for tests/package/itk_other_version_test.sh.
cmake_minimum_required(VERSION 3.25)
project(OtherItk LANGUAGES C CXX)

find_package(ITK 5.4 REQUIRED COMPONENTS ITKBinaryMathematicalMorphology ITKConnectedComponents
  ITKCurvatureFlow ITKImageGrid ITKIOMeta ITKIONIFTI ITKIONRRD ITKIOPNG ITKSmoothing)
include(${ITK_USE_FILE})
find_package(Voxloom REQUIRED)

add_library(code OBJECT other_itk.cpp)
target_link_libraries(code PUBLIC Voxloom::itk ${ITK_LIBRARIES})

add_executable(plain)
target_link_libraries(plain PRIVATE code)

add_executable(sanitized)
target_link_libraries(sanitized PRIVATE code)
target_link_options(sanitized PRIVATE -fsanitize=address)

voxloom_add_plugin(talker SOURCES talker.cpp)
target_link_libraries(talker PRIVATE -Wl,--no-as-needed ${PLUGINS_ITK})
