#include <voxloom/sdk/plugin.hpp>

#include "intensity.hpp"

VX_PLUGIN("intensity", VOXLOOM_VERSION, plugin) {
  plugin.add(intensity::image_range());
  plugin.add(intensity::otsu_level());
  plugin.add(intensity::threshold_otsu());
}
