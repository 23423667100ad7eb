// The neighbours of a voxel under a step's connectivity, on the CPU.
#pragma once

#include <voxloom/sdk/call.hpp>
#include <voxloom/sdk/connectivity.hpp>

namespace flooding {

struct Neighbour {
  std::array<int64_t, 3> shift;
  int64_t offset;
};

class Neighbours {
 public:
  explicit Neighbours(const vx::Call& call) : size_(call.region().extent) {
    for (int64_t place = 0; place < 27; ++place) {
      const std::array shift = {place % 3 - 1, place / 3 % 3 - 1, place / 9 - 1};
      const int64_t axes = 3 - std::ranges::count(shift, 0);
      if (axes > 0 && axes <= vx::neighbour_reach(call) && (size_[VX_Z] > 1 || shift[VX_Z] == 0)) {
        neighbours_.push_back(
            {shift, (shift[VX_Z] * size_[VX_Y] + shift[VX_Y]) * size_[VX_X] + shift[VX_X]});
      }
    }
  }

  /// In raster order.
  [[nodiscard]] std::span<const Neighbour> all() const { return neighbours_; }

  /// Calls `body(other)` for those of some neighbours that lie in the volume.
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

  template <class Body>
  void visit(uint32_t index, const Body& body) const {
    const auto width = static_cast<uint32_t>(size_[VX_X]);
    const auto height = static_cast<uint32_t>(size_[VX_Y]);
    visit(neighbours_, {index % width, index / width % height, index / width / height}, index,
          body);
  }

 private:
  const int64_t* size_;
  std::vector<Neighbour> neighbours_;
};

}  // namespace flooding
