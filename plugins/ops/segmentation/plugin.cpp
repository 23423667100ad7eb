#include <voxloom/sdk/plugin.hpp>

#include "segmentation.hpp"

VX_PLUGIN("segmentation", VOXLOOM_VERSION, plugin) {
  plugin.add(segmentation::label());
  plugin.add(segmentation::distance());
  plugin.add(segmentation::distance_along());
}
