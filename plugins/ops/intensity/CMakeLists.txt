voxloom_bundled_plugin(ops_intensity
  SOURCES histogram.cpp otsu.cpp plugin.cpp range.cpp scans.cpp
  GPU_KERNELS histogram.kernel range.kernel
  LIBRARIES voxloom_vector_code)
