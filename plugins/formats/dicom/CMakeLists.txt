find_package(ZLIB QUIET)
find_package(BZip2 QUIET)
# Debian's GDCMConfig.cmake names files of packages that need not be installed.
find_path(DICOM_GDCM_INCLUDE_DIR gdcmReader.h PATH_SUFFIXES gdcm-3.2 gdcm-3.0)
set(libraries)
foreach(library IN ITEMS MSFF DICT DSED Common)
  find_library(DICOM_GDCM_${library}_LIBRARY gdcm${library})
  if(NOT DICOM_GDCM_INCLUDE_DIR OR NOT DICOM_GDCM_${library}_LIBRARY OR NOT ZLIB_FOUND OR NOT BZIP2_FOUND)
    voxloom_skip_plugin("DICOM needs GDCM 3, zlib and bzip2 (libgdcm-dev, zlib1g-dev, libbz2-dev)")
  endif()
  list(APPEND libraries ${DICOM_GDCM_${library}_LIBRARY})
endforeach()

# Only this program links GDCM. It lies beside the plugin, which starts it.
add_executable(format_dicom_decoder
  decoder/decode.cpp decoder/describe.cpp decoder/frames.cpp decoder/locate.cpp decoder/main.cpp
  decoder/rle.cpp)
target_include_directories(format_dicom_decoder PRIVATE .)
target_include_directories(format_dicom_decoder SYSTEM PRIVATE ${DICOM_GDCM_INCLUDE_DIR})
target_link_libraries(format_dicom_decoder PRIVATE format_storage ${libraries})
set_target_properties(format_dicom_decoder PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/voxloom INSTALL_RPATH "$ORIGIN/..")
install(TARGETS format_dicom_decoder RUNTIME DESTINATION lib/voxloom)

voxloom_bundled_plugin(format_dicom
  SOURCES decoders.cpp grid.cpp instances.cpp picture.cpp plugin.cpp reader.cpp series.cpp
    stack.cpp
  LIBRARIES format_storage_medical ${CMAKE_DL_LIBS})
target_compile_definitions(format_dicom PRIVATE
  VOXLOOM_DICOM_DECODER="$<TARGET_FILE_NAME:format_dicom_decoder>")
add_dependencies(format_dicom format_dicom_decoder)
