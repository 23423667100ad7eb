#pragma once

#include <voxloom/sdk/plugin.hpp>

namespace filters {

vx::Operation gaussian();
vx::Operation box_sum();
vx::Operation mean();
vx::Operation median();
void add_morphology(vx::Plugin& plugin);

}  // namespace filters
