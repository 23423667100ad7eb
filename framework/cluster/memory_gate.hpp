// Keeps the tasks that run at once within a worker's memory.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <numeric>
#include <vector>

namespace voxloom::host {

class MemoryGate {
 public:
  /// Waits until `share` of the memory is free, and holds it for as long as it lives.
  class Pass {
   public:
    Pass(MemoryGate& gate, double share) : gate_(gate) {
      share = std::clamp(share, 1e-6, 1.0);
      // Those that come later wait here, so that small tasks cannot keep a large one out.
      const std::lock_guard turn(gate.turn_);
      std::unique_lock lock(gate.mutex_);
      std::vector<double>& shares = gate.shares_;
      gate.freed_.wait(lock,
                       [&] { return std::reduce(shares.begin(), shares.end()) + share <= 1; });
      seat_ = std::ranges::find(shares, 0.0) - shares.begin();
      shares.resize(std::max(shares.size(), seat_ + 1));
      shares[seat_] = share;
    }
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    ~Pass() {
      const std::lock_guard lock(gate_.mutex_);
      gate_.shares_[seat_] = 0;
      gate_.freed_.notify_all();
    }

    /// The lowest number that no other pass had.
    [[nodiscard]] size_t seat() const { return seat_; }

   private:
    MemoryGate& gate_;
    size_t seat_ = 0;
  };

 private:
  std::mutex turn_;
  std::mutex mutex_;
  std::condition_variable freed_;
  /// By seat.
  std::vector<double> shares_;
};

}  // namespace voxloom::host
