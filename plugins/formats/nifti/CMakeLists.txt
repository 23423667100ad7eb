find_package(ZLIB QUIET)
find_package(BZip2 QUIET)
# Debian's NIFTIConfig.cmake names files that its packages do not have.
find_path(NIFTI2_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti)
find_library(NIFTI2_LIBRARY nifti2)
if(NOT NIFTI2_INCLUDE_DIR OR NOT NIFTI2_LIBRARY OR NOT ZLIB_FOUND OR NOT BZIP2_FOUND)
  voxloom_skip_plugin("NIfTI needs niftilib, zlib and bzip2 (libnifti2-dev, zlib1g-dev, libbz2-dev)")
endif()

voxloom_bundled_plugin(format_nifti SOURCES header.cpp nifti.cpp
  LIBRARIES format_storage_medical ${NIFTI2_LIBRARY})
target_include_directories(format_nifti SYSTEM PRIVATE ${NIFTI2_INCLUDE_DIR})
