// Two raster scans settle most voxels, and a queue the rest (Vincent, 1993). The queue gives the
// highest level first, so no voxel passes through it more than a few times.
#include <queue>

#include "flood.hpp"

namespace flooding {
namespace {

struct Neighbour {
  std::array<int64_t, 3> shift;
  int64_t offset;
};

template <class Key>
class HostFlood {
 public:
  HostFlood(const vx::Call& call, Key* levels, const Key* ceilings)
      : call_(call), size_(call.region().extent), levels_(levels), ceilings_(ceilings) {
    for (int64_t place = 0; place < 27; ++place) {
      const std::array shift = {place % 3 - 1, place / 3 % 3 - 1, place / 9 - 1};
      const int64_t axes = 3 - std::ranges::count(shift, 0);
      if (axes > 0 && axes <= vx::neighbour_reach(call) && (size_[VX_Z] > 1 || shift[VX_Z] == 0)) {
        neighbours_.push_back(
            {shift, (shift[VX_Z] * size_[VX_Y] + shift[VX_Y]) * size_[VX_X] + shift[VX_X]});
      }
    }
  }

  void run() {
    const std::span<const Neighbour> all(neighbours_);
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
  template <class Body>
  void visit(std::span<const Neighbour> neighbours, const std::array<int64_t, 3>& at, int64_t index,
             const Body& body) const {
    const auto is_within = [&](int axis, int64_t shift) {
      return at[axis] + shift >= 0 && at[axis] + shift < size_[axis];
    };
    const bool is_inner = at[VX_X] > 0 && at[VX_X] + 1 < size_[VX_X] && at[VX_Y] > 0 &&
                          at[VX_Y] + 1 < size_[VX_Y] &&
                          (size_[VX_Z] == 1 || (at[VX_Z] > 0 && at[VX_Z] + 1 < size_[VX_Z]));
    for (const auto& [shift, offset] : neighbours) {
      if (is_inner || (is_within(VX_X, shift[VX_X]) && is_within(VX_Y, shift[VX_Y]) &&
                       is_within(VX_Z, shift[VX_Z]))) {
        body(index + offset);
      }
    }
  }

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
        visit(behind, at, index, [&](int64_t other) { level = std::max(level, levels_[other]); });
        level = levels_[index] = std::min(level, ceilings_[index]);
        bool goes_on = false;
        visit(behind.first(backwards ? behind.size() : 0), at, index,
              [&](int64_t other) { goes_on = goes_on || could_raise(level, other); });
        if (goes_on) {
          queue_.emplace(level, index);
        }
      }
    }
  }

  void spread_from(uint32_t index) {
    const int64_t row = index / size_[VX_X];
    visit(neighbours_, {index % size_[VX_X], row % size_[VX_Y], row / size_[VX_Y]}, index,
          [&](int64_t other) {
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
  /// In raster order.
  std::vector<Neighbour> neighbours_;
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
