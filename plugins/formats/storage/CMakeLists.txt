# What the format plugins share, included as "storage/<name>.hpp".
add_library(format_storage INTERFACE)
target_include_directories(format_storage INTERFACE ..)
target_link_libraries(format_storage INTERFACE Voxloom::sdk)

# Regions of pixels that lie one after another in a file.
add_library(format_storage_regions STATIC pixel_writer.cpp raw_pixels.cpp)
target_link_libraries(format_storage_regions PUBLIC format_storage)

# Compressed streams and patient space, for the medical formats.
find_package(ZLIB QUIET)
find_package(BZip2 QUIET)
if(ZLIB_FOUND AND BZIP2_FOUND)
  add_library(format_storage_medical STATIC gzip.cpp pixel_reader.cpp source.cpp space.cpp
    text_source.cpp)
  target_link_libraries(format_storage_medical
    PUBLIC format_storage_regions PRIVATE BZip2::BZip2 ZLIB::ZLIB)
endif()
