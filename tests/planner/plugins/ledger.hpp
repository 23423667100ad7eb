// What the counting backend has seen. A test finds it by the extension name below.
#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <set>

namespace planner {

inline constexpr char ledger_extension[] = "tests.ledger.1";

struct Counts {
  int compilations = 0;
  int launches = 0;
  std::array<int, 2> launches_by_device{};
  std::set<const void*> launching_queues;
  int uploads = 0;
  int downloads = 0;
  int64_t uploaded_bytes = 0;
  int64_t downloaded_bytes = 0;
  /// These leave pinned memory out.
  int allocations = 0;
  int64_t largest_buffer = 0;
  int64_t peak_bytes = 0;
  int pinned_allocations = 0;
};

struct Ledger {
  std::mutex mutex;
  Counts counts;
  /// Over both devices.
  int64_t live_bytes = 0;
  /// Unless zero, what the devices of drivers that start later report.
  uint64_t largest_allocation = 0;
  /// Whether those devices call themselves discrete GPUs.
  bool poses_as_gpu = false;
  /// Holds launches back until both devices have one, so that neither can take all of the work.
  bool waits_for_both_devices = false;
};

}  // namespace planner
