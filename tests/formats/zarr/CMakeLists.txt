if(TARGET format_zarr)
  voxloom_add_test(zarr_test
    SOURCES ../formats.cpp read_test.cpp region_test.cpp write_test.cpp
    PLUGINS backend_cpu format_zarr)
endif()
