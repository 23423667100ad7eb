voxloom_bundled_plugin(ops_intensity
  SOURCES clahe.cpp histogram.cpp histogram_match.cpp histogram_table.cpp levels.cpp
    match_sorted.cpp matching.cpp plugin.cpp range.cpp rescale.cpp scans.cpp sort.cpp statistics.cpp
    tally.cpp thresholds.cpp value_counts.cpp
  KERNELS clahe_blend.kernel clahe_count.kernel look_up.kernel
  GPU_KERNELS between_edges.kernel count_finite.kernel digits.kernel histogram.kernel
    match_sorted.kernel merge_runs.kernel range.kernel sort_pieces.kernel split_runs.kernel
  LIBRARIES hwy::hwy_contrib voxloom_vector_code)
# Percentiles read pixels of any type as words of their size.
target_compile_options(ops_intensity PRIVATE -fno-strict-aliasing)
