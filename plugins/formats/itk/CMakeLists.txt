find_package(ZLIB QUIET)
find_package(BZip2 QUIET)
# Without named components, ITK asks for the libraries of every module that it has.
find_package(ITK 5.2 QUIET COMPONENTS ITKIOJPEG ITKIOPNG ITKJPEG ITKNrrdIO ITKPNG)
if(NOT ITK_FOUND OR NOT ZLIB_FOUND OR NOT BZIP2_FOUND)
  voxloom_skip_plugin(
    "NRRD, MetaImage, PNG and JPEG need ITK 5, zlib and bzip2 (libinsighttoolkit5-dev, libbz2-dev)")
endif()

voxloom_bundled_plugin(format_itk
  SOURCES jpeg.cpp metaimage.cpp metaimage_header.cpp nrrd.cpp nrrd_header.cpp nrrd_lines.cpp
    picture.cpp plugin.cpp png.cpp
  LIBRARIES format_storage_medical ${ITK_LIBRARIES})
target_include_directories(format_itk SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
