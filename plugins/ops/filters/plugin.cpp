#include <voxloom/sdk/plugin.hpp>

#include "filters.hpp"

VX_PLUGIN("filters", VOXLOOM_VERSION, plugin) {
  filters::add_gaussians(plugin);
  plugin.add(filters::box_sum());
  plugin.add(filters::mean());
  filters::add_variance(plugin);
  filters::add_rank_filters(plugin);
  filters::add_morphology(plugin);
  filters::add_edge_filters(plugin);
  filters::add_hessian_filters(plugin);
  plugin.add(filters::interleave_channels());
  plugin.add(filters::bilateral());
  plugin.add(filters::anisotropic_diffusion());
  plugin.add(filters::non_local_means());
}
