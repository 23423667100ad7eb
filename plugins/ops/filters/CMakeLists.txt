set(networks ${CMAKE_CURRENT_BINARY_DIR}/generated/ops_filters/networks.inc)
cmake_path(GET networks PARENT_PATH folder)
file(MAKE_DIRECTORY ${folder})
add_executable(write_networks rank_network.cpp write_networks.cpp)
set_target_properties(write_networks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(write_networks PRIVATE Voxloom::sdk)
add_custom_command(OUTPUT ${networks} COMMAND write_networks ${networks} DEPENDS write_networks VERBATIM)

voxloom_bundled_plugin(ops_filters
  SOURCES bilateral.cpp bilateral_host.cpp compiled_networks.cpp correlate_host.cpp diffusion.cpp
    edges.cpp extreme_rows.cpp extremes_host.cpp gaussian.cpp hessian.cpp interleave.cpp mean.cpp
    median.cpp morphology.cpp network_rows.cpp non_local_means.cpp patch_means_host.cpp
    pick_rows.cpp plugin.cpp rank_network.cpp separable.cpp separable_kernels.cpp variance.cpp
    voxels.cpp weighted_rows.cpp window.cpp window_host.cpp window_kernels.cpp ${networks}
  KERNELS bilateral.kernel difference.kernel pad_real.kernel variance.kernel
  GPU_KERNELS extreme_segments.kernel filter_columns.kernel filter_lines.kernel filter_planes.kernel
    patch_sums.kernel patch_weights.kernel window_network.kernel window_pick.kernel window_runs.kernel
  LIBRARIES voxloom_vector_code)
# The native filters move pixels of any type as words of their size.
target_compile_options(ops_filters PRIVATE -fno-strict-aliasing)
