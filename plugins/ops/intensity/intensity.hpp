#pragma once

#include <voxloom/sdk/plugin.hpp>

namespace intensity {

vx::Operation image_range();
void add_thresholds(vx::Plugin& plugin);
void add_statistics(vx::Plugin& plugin);
void add_rescale(vx::Plugin& plugin);
void add_histogram_table(vx::Plugin& plugin);
void add_histogram_match(vx::Plugin& plugin);
vx::Operation match_sorted();
void add_clahe(vx::Plugin& plugin);

/// Groups for a kernel whose threads each stride through a tile, four voxels at a time.
inline int64_t striding_groups(int64_t voxels, int64_t group_size) {
  return std::clamp<int64_t>(voxels / (32 * group_size), 1, 1024);
}

inline vx::Port scalar_port(const char* name) { return {name, "", VX_VALUE_SCALAR}; }
inline vx::Port table_port(const char* name = "table") { return {name, "", VX_VALUE_TABLE}; }
inline vx::Port mask_port() {
  return {"mask", "Only its set voxels count.", VX_VALUE_IMAGE, VX_PORT_OPTIONAL};
}

inline void infer_real(const vx::Step& step, vx::Outputs outputs) {
  for (vx_image_info* output : outputs) {
    output->type = vx::real_type(step.input().type);
  }
}

inline std::array<double, 2> pair_of(const vx::Step& step, const char* name) {
  const vx_argument& argument = step.argument(name);
  if (argument.count != 2 || !std::isfinite(argument.numbers[1] - argument.numbers[0])) {
    throw vx::invalid(vx::text('`', name, "` needs two finite numbers, as in [0, 100]"), name);
  }
  return {argument.numbers[0], argument.numbers[1]};
}

/// What rounding to a float type takes from a value. Subtracting the rounded value and then this
/// keeps small differences between large values accurate.
inline double rounding_rest(double value, vx_type type) {
  return value - vx::converted(vx::scalar(value), type).as.f;
}

}  // namespace intensity
