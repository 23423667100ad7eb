// Threads for work that mostly waits, on a device or a disk.
#pragma once

#include <functional>

namespace voxloom::host {

/// Runs `work(index)` for each index below `count` at once, the first on the calling thread. When
/// all have ended, it throws the first exception that any threw.
void run_workers(size_t count, const std::function<void(size_t)>& work);

}  // namespace voxloom::host
