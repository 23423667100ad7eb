// A program's whole text in CUDA C++.
#pragma once

#include <voxloom/dialect/arguments.hpp>

namespace cuda {

/// Changes whenever program_text() would give another text for the same source.
std::string prelude_digest();

/// Whether the block is too large for a kernel's 4 KiB of parameters.
inline bool spills(const vx::dialect::Arguments& arguments) { return arguments.bytes() > 4000; }

/// The entry point is `vx_entry`. Its parameters are the block of arguments with a spare word at
/// its end, by value or by address if it spills, and the first group of the launch along y and z.
std::string program_text(const vx_program_source& source);

}  // namespace cuda
