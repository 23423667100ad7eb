voxloom_bundled_plugin(ops_segmentation
  SOURCES components_host.cpp components_kernels.cpp distance.cpp distance_host.cpp
    distance_kernels.cpp growth.cpp label.cpp label_tiles.cpp plugin.cpp skeleton.cpp
  KERNELS growth_lines.kernel
  GPU_KERNELS distance_lines.kernel distance_pack.kernel distance_rows.kernel distance_scan.kernel
    distance_search.kernel label_join.kernel label_number.kernel label_pack.kernel
    label_resolve.kernel label_scan.kernel label_start.kernel label_write.kernel
  LIBRARIES voxloom_vector_code)
