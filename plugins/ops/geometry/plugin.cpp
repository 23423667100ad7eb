#include <voxloom/sdk/plugin.hpp>

#include "geometry.hpp"

VX_PLUGIN("geometry", VOXLOOM_VERSION, plugin) {
  plugin.add(geometry::set_geometry());
  plugin.add(geometry::resample());
}
