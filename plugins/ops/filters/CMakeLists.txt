voxloom_bundled_plugin(ops_filters
  SOURCES correlate_host.cpp extreme_rows.cpp extremes_host.cpp gaussian.cpp mean.cpp median.cpp
    morphology.cpp pick_rows.cpp plugin.cpp separable.cpp separable_kernels.cpp weighted_rows.cpp
    window.cpp window_host.cpp window_kernels.cpp
  KERNELS difference.kernel
  GPU_KERNELS filter_columns.kernel filter_lines.kernel filter_planes.kernel median_small.kernel
    window_pick.kernel
  LIBRARIES voxloom_vector_code)
# The native filters move pixels of any type as words of their size.
target_compile_options(ops_filters PRIVATE -fno-strict-aliasing)
