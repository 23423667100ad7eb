#include <voxloom/sdk/plugin.hpp>

#include "filters.hpp"

VX_PLUGIN("filters", VOXLOOM_VERSION, plugin) {
  plugin.add(filters::gaussian());
  plugin.add(filters::box_sum());
  plugin.add(filters::mean());
  plugin.add(filters::median());
  filters::add_morphology(plugin);
}
