// A command's arguments as the library's values.
#pragma once

#include "command_line.hpp"

namespace cli {

/// Each word is "name=value".
voxloom::Parameters parameters_from(std::span<const std::string> words);
/// The file that is the first argument, with -i, -o and -p applied.
voxloom::Pipeline pipeline_from(const CommandLine& line);

}  // namespace cli
