// Two raster scans settle most voxels, and a queue the rest (Vincent, 1993). The queue gives the
// highest level first, so no voxel passes through it more than a few times.
#include <queue>

#include "flood.hpp"
#include "neighbours.hpp"

namespace flooding {
namespace {

template <class Key>
class HostFlood {
 public:
  HostFlood(const vx::Call& call, Key* levels, const Key* ceilings)
      : call_(call), size_(call.region().extent), levels_(levels), ceilings_(ceilings) {}

  void run() {
    const std::span<const Neighbour> all = neighbours_.all();
    scan(all.first(all.size() / 2), false);
    scan(all.last(all.size() / 2), true);
    for (int64_t turn = 0; !queue_.empty(); ++turn) {
      const auto [level, index] = queue_.top();
      queue_.pop();
      if (turn % 65536 == 0) {
        call_.progress(0.5);
      }
      if (level == levels_[index]) {
        spread_from(index);
      }
    }
  }

 private:
  [[nodiscard]] bool could_raise(Key level, int64_t other) const {
    return levels_[other] < std::min(level, ceilings_[other]);
  }

  void scan(std::span<const Neighbour> behind, bool backwards) {
    const int64_t rows = size_[VX_Y] * size_[VX_Z];
    for (int64_t done = 0; done < rows; ++done) {
      call_.progress(0);
      const int64_t row = backwards ? rows - 1 - done : done;
      std::array<int64_t, 3> at = {0, row % size_[VX_Y], row / size_[VX_Y]};
      for (int64_t step = 0; step < size_[VX_X]; ++step) {
        at[VX_X] = backwards ? size_[VX_X] - 1 - step : step;
        const int64_t index = row * size_[VX_X] + at[VX_X];
        Key level = levels_[index];
        neighbours_.visit(behind, at, index,
                          [&](int64_t other) { level = std::max(level, levels_[other]); });
        level = levels_[index] = std::min(level, ceilings_[index]);
        bool goes_on = false;
        neighbours_.visit(behind.first(backwards ? behind.size() : 0), at, index,
                          [&](int64_t other) { goes_on = goes_on || could_raise(level, other); });
        if (goes_on) {
          queue_.emplace(level, index);
        }
      }
    }
  }

  void spread_from(uint32_t index) {
    neighbours_.visit(index, [&](int64_t other) {
      if (could_raise(levels_[index], other)) {
        levels_[other] = std::min(levels_[index], ceilings_[other]);
        queue_.emplace(levels_[other], other);
      }
    });
  }

  const vx::Call& call_;
  const int64_t* size_;
  Key* levels_;
  const Key* ceilings_;
  Neighbours neighbours_{call_};
  std::priority_queue<std::pair<Key, uint32_t>> queue_;
};

}  // namespace

void flood_on_host(const vx::Call& call, uint32_t* seeds, const uint32_t* ceilings) {
  if (key_words(call) == 1) {
    HostFlood(call, seeds, ceilings).run();
  } else {
    HostFlood(call, reinterpret_cast<uint64_t*>(seeds), reinterpret_cast<const uint64_t*>(ceilings))
        .run();
  }
}

}  // namespace flooding
