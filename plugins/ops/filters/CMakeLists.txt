voxloom_bundled_plugin(ops_filters
  SOURCES bilateral.cpp correlate_host.cpp diffusion.cpp edges.cpp extreme_rows.cpp extremes_host.cpp
    gaussian.cpp hessian.cpp interleave.cpp mean.cpp median.cpp morphology.cpp non_local_means.cpp
    patch_means_host.cpp pick_rows.cpp plugin.cpp separable.cpp separable_kernels.cpp variance.cpp
    voxels.cpp weighted_rows.cpp window.cpp window_host.cpp window_kernels.cpp
  KERNELS bilateral.kernel difference.kernel pad_real.kernel variance.kernel
  GPU_KERNELS extreme_segments.kernel filter_columns.kernel filter_lines.kernel filter_planes.kernel
    median_small.kernel patch_sums.kernel patch_weights.kernel window_pick.kernel window_runs.kernel
  LIBRARIES voxloom_vector_code)
# The native filters move pixels of any type as words of their size.
target_compile_options(ops_filters PRIVATE -fno-strict-aliasing)
