#pragma once

#include <voxloom/sdk/plugin.hpp>

namespace filters {

void add_gaussians(vx::Plugin& plugin);
vx::Operation box_sum();
vx::Operation mean();
void add_variance(vx::Plugin& plugin);
void add_rank_filters(vx::Plugin& plugin);
void add_morphology(vx::Plugin& plugin);
void add_edge_filters(vx::Plugin& plugin);
void add_hessian_filters(vx::Plugin& plugin);
vx::Operation interleave_channels();
vx::Operation bilateral();
vx::Operation anisotropic_diffusion();
vx::Operation non_local_means();

inline constexpr double largest_sigma = 4096;

inline vx::Parameter sigma_parameter(const char* name = "sigma") {
  return {.name = name,
          .kind = VX_PARAMETER_LENGTH,
          .help = "The standard deviation; 0 leaves an axis alone.",
          .minimum = 0,
          .maximum = largest_sigma};
}

inline void infer_real(const vx::Step& step, vx::Outputs outputs) {
  for (vx_image_info* output : outputs) {
    output->type = vx::real_type(step.input().type);
  }
}

}  // namespace filters
