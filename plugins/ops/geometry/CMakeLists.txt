voxloom_bundled_plugin(ops_geometry
  SOURCES axes.cpp axis_pass.cpp axis_pass_host.cpp bin.cpp bin_host.cpp combine.cpp crop.cpp
    gather.cpp gather_host.cpp grids.cpp index_map.cpp plugin.cpp project.cpp project_host.cpp
    reduction.cpp resample.cpp sample_host.cpp sampler.cpp sampling.cpp set_geometry.cpp
    transform.cpp transform_file.cpp
  KERNELS reduce.kernel resample_axis.kernel sample.kernel
  GPU_KERNELS gather.kernel
  LIBRARIES voxloom_vector_code)
# The native copy moves pixels of any type as words of their size.
set_source_files_properties(gather_host.cpp PROPERTIES COMPILE_OPTIONS -fno-strict-aliasing)
