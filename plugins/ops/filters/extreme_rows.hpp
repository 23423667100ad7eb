// The inner loop of box minima and maxima on the CPU.
#pragma once

#include <voxloom/abi/base.h>

namespace filters {

/// result[x] = the lesser, or the greater, of a[x] and b[x]; NaN if either is. The result may be
/// `a` itself, if it does not overlap `b`.
using ExtremeRows = void (*)(const void* a, const void* b, void* result, int64_t count);

ExtremeRows extreme_rows(vx_type type, bool greatest);

}  // namespace filters
