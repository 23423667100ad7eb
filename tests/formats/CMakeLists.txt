set(plugins backend_cpu format_itk format_itk_more format_nifti format_npy format_table format_tiff
  ops_filters)
foreach(plugin IN LISTS plugins)
  if(NOT TARGET ${plugin})
    message(WARNING "${plugin} is left out, and so are the tests of formats")
    return()
  endif()
endforeach()

find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)

voxloom_add_test(formats_test
  SOURCES formats.cpp itk_more_test.cpp medical_test.cpp npy_test.cpp regions_test.cpp
    round_trip_test.cpp table_test.cpp tiff_files.cpp tiff_series_test.cpp tiff_test.cpp
  PLUGINS ${plugins})
# Linked by file, these bring no compiler flags that would rule out the shared precompiled header.
target_link_libraries(formats_test PRIVATE ${TIFF_LIBRARIES} ${ZLIB_LIBRARIES} format_storage_regions)
target_include_directories(formats_test SYSTEM PRIVATE ${NIFTI2_INCLUDE_DIR})

add_test(NAME rare_metadata COMMAND ${PROJECT_BINARY_DIR}/python/bin/python -B -m pytest -q -p no:cacheprovider
  ${CMAKE_CURRENT_SOURCE_DIR}/test_rare_metadata.py)
set_tests_properties(rare_metadata PROPERTIES ENVIRONMENT "VOXLOOM=$<TARGET_FILE:voxloom_cli>")

add_subdirectory(dicom)
add_subdirectory(zarr)
