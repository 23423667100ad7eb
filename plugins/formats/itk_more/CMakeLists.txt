find_package(ZLIB QUIET)
find_package(BZip2 QUIET)
find_package(ITK 5.2 QUIET COMPONENTS ITKIOBMP ITKIOGIPL ITKIOVTK)
if(NOT ITK_FOUND OR NOT ZLIB_FOUND OR NOT BZIP2_FOUND)
  voxloom_skip_plugin(
    "BMP, GIPL, MRC and VTK need ITK 5, zlib and bzip2 (libinsighttoolkit5-dev, libbz2-dev)")
endif()

voxloom_bundled_plugin(format_itk_more
  SOURCES bmp.cpp gipl.cpp itk_writer.cpp limits.cpp mrc.cpp mrc_header.cpp plugin.cpp vtk.cpp
    vtk_header.cpp
  LIBRARIES format_storage_medical ${ITK_LIBRARIES})
target_include_directories(format_itk_more SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
