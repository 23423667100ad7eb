// Zeiss LSM files. ITK's reader of them takes time for z.
#pragma once

#include "stack.hpp"

namespace tiff_format::lsm {

/// `stack` starts as one page.
void read(const Listing& listing, int64_t pages, Stack& stack);

}  // namespace tiff_format::lsm
