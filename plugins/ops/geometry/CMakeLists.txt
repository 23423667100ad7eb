voxloom_bundled_plugin(ops_geometry
  SOURCES plugin.cpp resample.cpp sampling.cpp set_geometry.cpp
  KERNELS resample_axis.kernel)
