// Completes a context's options from the environment and the defaults.
#pragma once

#include <voxloom/context.hpp>

namespace voxloom::host {

Options completed(Options options);

/// The VX_FEATURE_* that VOXLOOM_MASK_FEATURES hides, to try what lesser devices would do.
uint32_t masked_features();

}  // namespace voxloom::host
