if(TARGET format_zarr)
  voxloom_add_test(cluster_tests SOURCES items_test.cpp tiles_test.cpp ../planner/random_pipeline.cpp)
endif()
