voxloom_bundled_plugin(format_npy SOURCES header.cpp npy.cpp LIBRARIES format_storage_regions)
