// Keeps a plugin's ITK apart from the program's. Every version of ITK has the same symbols, so
// the loader would bind the plugin to whichever came first.
#pragma once

#include <string>
#include <vector>

namespace voxloom::host {

/// Whether a plugin that links these libraries must look in them before it looks in the program.
/// If so, the process is made ready for that. Throws the reason where it would be unsafe.
bool prepare_isolation(const std::vector<std::string>& needed_libraries);

}  // namespace voxloom::host
