// NVRTC, NVIDIA's run-time compiler. It needs no driver.
#pragma once

#include <string>

namespace cuda {

/// "NVRTC 12.4". Opens the library when first called, or throws and says what to install.
std::string compiler_version();

/// Machine code for `architecture` (90 for compute capability 9.0), or PTX for the driver to
/// translate if the compiler is older than the card.
std::string compile(const std::string& name, const std::string& text, int architecture);

}  // namespace cuda
