#include <voxloom/sdk/plugin.hpp>

#include "pictures.hpp"

VX_PLUGIN("pictures", VOXLOOM_VERSION, plugin) {
  plugin.add(pictures::phantom());
  plugin.add(pictures::overlay());
  plugin.add(pictures::montage());
  plugin.add(pictures::pick_plane());
  plugin.add(pictures::paint_overlay());
}
