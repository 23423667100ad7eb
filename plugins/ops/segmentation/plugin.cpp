#include <voxloom/sdk/plugin.hpp>

#include "segmentation.hpp"

VX_PLUGIN("segmentation", VOXLOOM_VERSION, plugin) {
  plugin.add(segmentation::label());
  plugin.add(segmentation::distance());
  plugin.add(segmentation::distance_along());
  plugin.add(segmentation::signed_distance());
  plugin.add(segmentation::expand_labels());
  plugin.add(segmentation::grow_along());
  plugin.add(segmentation::thin());
  plugin.add(segmentation::skeletonize());
}
