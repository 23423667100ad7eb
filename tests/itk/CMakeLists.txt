if(NOT TARGET voxloom_itk_filters)
  return()
endif()

set(sources
  call_test.cpp filter_test.cpp operations_test.cpp overrides_test.cpp streaming_test.cpp views_test.cpp)
voxloom_add_test(itk_tests SOURCES ${sources} LIBRARIES Voxloom::itk voxloom_itk_filters)
voxloom_add_plugin(itk_copies SOURCES plugin.cpp LIBRARIES voxloom_itk_filters)
add_dependencies(itk_tests itk_copies)
set_property(SOURCE call_test.cpp PROPERTY
  COMPILE_DEFINITIONS TEST_PLUGIN="$<TARGET_FILE:itk_copies>")

# The package tests run these. They are built here so that the compiler's warnings and the linter
# see them.
set(programs other_itk/other_itk.cpp other_itk/talker.cpp
  ${PROJECT_SOURCE_DIR}/apps/examples/itk/air.cpp)
find_package(ITK 5.2 QUIET COMPONENTS
  ITKBinaryMathematicalMorphology ITKConnectedComponents ITKIOImageBase ITKSmoothing)
target_include_directories(itk_tests SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_link_libraries(itk_tests PRIVATE ${ITK_LIBRARIES})
add_library(itk_program_sources OBJECT ${programs})
target_link_libraries(itk_program_sources PRIVATE Voxloom::itk Voxloom::sdk voxloom_itk_filters)
target_include_directories(itk_program_sources SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})

# Optimising ITK's templates would take longer than running them.
set_source_files_properties(${sources} ${programs} plugin.cpp PROPERTIES COMPILE_OPTIONS -O0)
