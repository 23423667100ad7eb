voxloom_bundled_plugin(ops_pictures
  SOURCES overlay.cpp phantom.cpp pick_plane.cpp plugin.cpp
  KERNELS copy.kernel overlay.kernel phantom.kernel)
