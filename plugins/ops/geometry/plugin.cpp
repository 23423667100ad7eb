#include <voxloom/sdk/plugin.hpp>

#include "geometry.hpp"

VX_PLUGIN("geometry", VOXLOOM_VERSION, plugin) {
  plugin.add(geometry::set_geometry());
  plugin.add(geometry::resample());
  plugin.add(geometry::bin());
  for (const auto family :
       {geometry::cropping_operations, geometry::axis_operations, geometry::combining_operations,
        geometry::projecting_operations, geometry::transforming_operations}) {
    for (vx::Operation& operation : family()) {
      plugin.add(std::move(operation));
    }
  }
}
