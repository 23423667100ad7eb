// Memory and streams that are shared with CuPy, PyTorch and other users of the primary context.
#pragma once

#include <voxloom/abi/addresses.h>

namespace cuda {

extern const vx_addresses addresses;

}  // namespace cuda
