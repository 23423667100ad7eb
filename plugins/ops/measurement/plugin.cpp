#include "measurement.hpp"

VX_PLUGIN("measurement", VOXLOOM_VERSION, plugin) {
  plugin.add(measurement::measure());
  measurement::add_shape(plugin);
  measurement::add_pairs(plugin);
  measurement::add_overlap(plugin);
  measurement::add_points(plugin);
  measurement::add_surface_distance(plugin);
  measurement::add_agreement(plugin);
}
