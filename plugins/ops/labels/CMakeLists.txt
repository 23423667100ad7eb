voxloom_bundled_plugin(ops_labels
  SOURCES check.cpp lookup.cpp objects.cpp plugin.cpp selection.cpp
  KERNELS check.kernel lookup.kernel)
