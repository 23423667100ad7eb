// A program's whole text in OpenCL C.
#pragma once

#include <voxloom/dialect/arguments.hpp>

namespace opencl {

/// Changes whenever program_text() would give another text for the same source.
std::string prelude_digest();

/// The entry point is `vx_entry`. Its parameters are the block of arguments, by value or, if
/// `spills`, as a buffer, and then the buffers in the block's order. A buffer's word in the block
/// is its offset in elements.
std::string program_text(const vx_program_source& source, const vx::dialect::Arguments& arguments,
                         bool spills);

}  // namespace opencl
