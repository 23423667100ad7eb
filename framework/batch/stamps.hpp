// Telling whether files have changed, without reading them.
#pragma once

#include "io/source_files.hpp"

namespace voxloom::host {

/// Sizes and times of change, a line for each name. A folder or a numbered sequence stands for all
/// its files but those in `outputs`, which a run may write into an input's folder.
std::string stamps(const Paths& names, const Paths& outputs = {});

}  // namespace voxloom::host
