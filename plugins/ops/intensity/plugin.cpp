#include <voxloom/sdk/plugin.hpp>

#include "intensity.hpp"

VX_PLUGIN("intensity", VOXLOOM_VERSION, plugin) {
  plugin.add(intensity::image_range());
  intensity::add_thresholds(plugin);
  intensity::add_statistics(plugin);
  intensity::add_rescale(plugin);
  intensity::add_histogram_table(plugin);
  intensity::add_histogram_match(plugin);
  intensity::add_clahe(plugin);
}
