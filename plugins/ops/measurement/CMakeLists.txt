find_package(Boost 1.74 REQUIRED)
voxloom_bundled_plugin(ops_measurement
  SOURCES measure.cpp moments.cpp moments_host.cpp moments_kernel.cpp plugin.cpp
  GPU_KERNELS measure.kernel
  LIBRARIES Boost::headers)
