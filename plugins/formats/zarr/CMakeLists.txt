find_package(nlohmann_json REQUIRED)
set(libraries)
foreach(library IN ITEMS blosc zstd deflate)
  find_path(ZARR_${library}_INCLUDE_DIR NAMES ${library}.h lib${library}.h)
  find_library(ZARR_${library}_LIBRARY ${library})
  if(NOT ZARR_${library}_INCLUDE_DIR OR NOT ZARR_${library}_LIBRARY)
    voxloom_skip_plugin(
      "OME-Zarr needs c-blosc, zstd and libdeflate (libblosc-dev, libzstd-dev, libdeflate-dev)")
  endif()
  include_directories(SYSTEM ${ZARR_${library}_INCLUDE_DIR})
  list(APPEND libraries ${ZARR_${library}_LIBRARY})
endforeach()

voxloom_bundled_plugin(format_zarr
  SOURCES array.cpp array_metadata.cpp array_reader.cpp assembly.cpp calibration.cpp codecs.cpp
          downsample.cpp image.cpp node.cpp plan.cpp plan_metadata.cpp plugin.cpp writer.cpp
  LIBRARIES format_storage nlohmann_json::nlohmann_json ${libraries})
