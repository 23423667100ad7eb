voxloom_bundled_plugin(ops_labels
  SOURCES lookup.cpp objects.cpp plugin.cpp selection.cpp
  KERNELS lookup.kernel)
