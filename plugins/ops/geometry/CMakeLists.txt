voxloom_bundled_plugin(ops_geometry
  SOURCES axes.cpp combine.cpp crop.cpp grids.cpp index_map.cpp plugin.cpp project.cpp resample.cpp
    sampler.cpp sampling.cpp set_geometry.cpp transform.cpp transform_file.cpp
  KERNELS gather.kernel reduce.kernel resample_axis.kernel sample.kernel)
