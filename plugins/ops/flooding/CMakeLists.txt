voxloom_bundled_plugin(ops_flooding
  SOURCES flood.cpp flood_host.cpp plateaus_host.cpp plugin.cpp reconstruct.cpp watershed.cpp
  KERNELS basins.kernel from_keys.kernel jump.kernel to_keys.kernel
  GPU_KERNELS merge_regions.kernel plateaus.kernel)
