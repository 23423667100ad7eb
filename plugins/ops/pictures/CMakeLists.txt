voxloom_bundled_plugin(ops_pictures
  SOURCES montage.cpp overlay.cpp phantom.cpp pick_plane.cpp plugin.cpp
  KERNELS copy.kernel montage.kernel overlay.kernel phantom.kernel)
