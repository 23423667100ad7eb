// GLSL to SPIR-V, with IEEE arithmetic as far as the device offers it.
#pragma once

#include "driver.hpp"

namespace vulkan {

using Spirv = std::vector<uint32_t>;

std::string compiler_name();

/// Throws with the compiler's log.
Spirv compile_glsl(const Adapter& adapter, const std::string& kernel, const std::string& text);

/// Forbids contraction and reassociation everywhere, and asks the device to keep special values
/// and denormals. GLSL can say neither: `precise` stops at a function call.
Spirv with_exact_floats(const Adapter& adapter, const Spirv& module);

}  // namespace vulkan
