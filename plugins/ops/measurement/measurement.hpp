#pragma once

#include <voxloom/sdk/operation.hpp>

namespace measurement {

vx::Operation measure();

}  // namespace measurement
