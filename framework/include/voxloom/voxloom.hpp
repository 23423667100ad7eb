// The whole public C++ API.
#pragma once

#include <voxloom/context.hpp>
