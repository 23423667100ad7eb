#include "labels.hpp"

VX_PLUGIN("labels", VOXLOOM_VERSION, plugin) {
  labels::add_check(plugin);
  labels::add_lookups(plugin);
  labels::add_selections(plugin);
  labels::add_object_operations(plugin);
}
