find_package(Boost 1.74 REQUIRED)
voxloom_bundled_plugin(ops_measurement
  SOURCES agreement.cpp measure.cpp moments.cpp moments_host.cpp moments_kernel.cpp overlap.cpp
    pairs.cpp plugin.cpp points.cpp records.cpp row_runs.cpp runs.cpp set_voxels.cpp shape.cpp
    surface_distance.cpp
  KERNELS runs.kernel set_voxels.kernel
  GPU_KERNELS measure.kernel used_records.kernel
  LIBRARIES Boost::headers hwy::hwy_contrib voxloom_vector_code)
