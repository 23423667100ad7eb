// Labels across tiles. A tile's state grows with its faces and rows, not with its components.
#pragma once

#include "components.hpp"

namespace segmentation {

void summarise_tile(const vx::Call& call, Components& components, const vx::StateWriter& state);
/// Joins the components that touch across faces, and numbers all in the volume's raster order.
void number_across_tiles(vx::States states, int reach, const vx::StateWriter& numbering);
/// For Components::write, from the call's state.
std::vector<uint32_t> final_labels(const vx::Call& call);

}  // namespace segmentation
