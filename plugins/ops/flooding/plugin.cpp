#include "flood.hpp"

VX_PLUGIN("flooding", VOXLOOM_VERSION, plugin) {
  flooding::add_reconstruction(plugin);
  flooding::add_watershed(plugin);
}
