// Chooses one series out of a folder's images.
#pragma once

#include "instances.hpp"

namespace dicom {

/// Never empty, and each has frames. The path is a file or a folder.
std::vector<Instance> open_series(const vx_host* host, const vx::File& file,
                                  const vx_sink* warnings);

}  // namespace dicom
