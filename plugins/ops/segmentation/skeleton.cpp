// Thinning: simple voxels, whose removal changes no topology (Bertrand and Malandain, 1994), are
// peeled from each side in turn. The ends of lines stay.
#include <bit>

#include "segmentation.hpp"

namespace segmentation {
namespace {

/// A bit for each voxel of a 3 x 3 x 3 cube, x fastest.
using Cube = uint32_t;

constexpr Cube whole_cube = (1U << 27U) - 1;
constexpr Cube centre = 1U << 13U;
constexpr Cube faces = 0b000'010'000'010'101'010'000'010'000;
constexpr Cube faces_and_edges = 0b010'111'010'111'101'111'010'111'010;

Cube widened(Cube cube, int axis) {
  constexpr std::array<Cube, 3> has_next = {0b011'011'011'011'011'011'011'011'011,
                                            0b000'111'111'000'111'111'000'111'111,
                                            whole_cube >> 9U};
  constexpr std::array<uint32_t, 3> steps = {1, 3, 9};
  return cube | (cube & has_next[axis]) << steps[axis] | (cube >> steps[axis] & has_next[axis]);
}

/// Whether all of `seeds`, of which there is at least one, are connected within `region`.
bool are_connected(Cube seeds, Cube region, bool through_faces) {
  Cube reached = seeds & -seeds;
  for (Cube before = 0; before != reached;) {
    before = reached;
    reached = region & (through_faces ? widened(before, 0) | widened(before, 1) | widened(before, 2)
                                      : widened(widened(widened(before, 0), 1), 2));
  }
  return seeds != 0 && (seeds & ~reached) == 0;
}

class Thinning {
 public:
  explicit Thinning(const vx::Call& call)
      : call_(call),
        size_(call.region().extent),
        strides_{1, size_[VX_X] + 2, (size_[VX_X] + 2) * (size_[VX_Y] + 2)},
        voxels_(strides_[VX_Z] * (size_[VX_Z] + 2)) {}

  void run() {
    const auto reader = call_.reader<uint8_t>();
    for_each_row([&](int64_t first, uint8_t* row) { reader.copy(first, size_[VX_X], row); });
    for (int64_t index = 0; index < std::ssize(voxels_); ++index) {
      if (voxels_[index] != 0) {
        remaining_.push_back(index);
      }
    }
    const auto total = static_cast<double>(remaining_.size());
    for (size_t before = 0; before != remaining_.size();) {
      before = remaining_.size();
      call_.progress(1 - static_cast<double>(before) / total);
      for (const int64_t stride : std::span(strides_).first(size_[VX_Z] > 1 ? 3 : 2)) {
        peel(stride);
        peel(-stride);
      }
      std::erase_if(remaining_, [&](int64_t index) { return voxels_[index] == 0; });
    }
    const auto writer = call_.writer<uint8_t>();
    for_each_row([&](int64_t first, uint8_t* row) { writer.copy(first, size_[VX_X], row); });
  }

 private:
  template <class Body>
  void for_each_row(const Body& body) {
    for (int64_t row = 0; row < size_[VX_Y] * size_[VX_Z]; ++row) {
      body(row * size_[VX_X], &voxels_[(row / size_[VX_Y] + 1) * strides_[VX_Z] +
                                       (row % size_[VX_Y] + 1) * strides_[VX_Y] + 1]);
    }
  }

  [[nodiscard]] bool is_removable(int64_t index, bool even_an_end = false) const {
    Cube set = 0;
    for (uint32_t bit = 0; bit < 27; ++bit) {
      const int64_t corner = index - strides_[VX_X] - strides_[VX_Y] - strides_[VX_Z];
      set |=
          Cube{voxels_[corner + bit % 3 + bit / 3 % 3 * strides_[VX_Y] + bit / 9 * strides_[VX_Z]]}
          << bit;
    }
    set &= ~centre;
    return (even_an_end || std::popcount(set) > 1) && are_connected(set, set, false) &&
           are_connected(faces & ~set, faces_and_edges & ~set, true);
  }

  /// Voxels of one parity go together. In raster order, a ribbon would be eaten from its end.
  void peel(int64_t outwards) {
    std::array<std::vector<int64_t>, 8> exposed;
    for (const int64_t index : remaining_) {
      if (voxels_[index] != 0 && voxels_[index + outwards] == 0 && is_removable(index)) {
        exposed[index % strides_[VX_Y] % 2 + index % strides_[VX_Z] / strides_[VX_Y] % 2 * 2 +
                index / strides_[VX_Z] % 2 * 4]
            .push_back(index);
      }
    }
    for (const std::vector<int64_t>& parity : exposed) {
      for (const int64_t index : parity) {
        voxels_[index] = is_removable(index, true) ? 0 : 1;
      }
    }
  }

  const vx::Call& call_;
  const int64_t* size_;
  std::array<int64_t, 3> strides_;
  /// With a margin of background.
  std::vector<uint8_t> voxels_;
  std::vector<int64_t> remaining_;
};

}  // namespace

vx::Operation thin() {
  return {.name = "thin",
          .summary = "Thins a mask of 0 and 1.",
          .flags = VX_OPERATION_NATIVE | VX_OPERATION_READS_ROWS | VX_OPERATION_INTERNAL,
          .scratch_bytes = [](const vx::Step&, const vx_device_info&,
                              const vx_region& region) { return 12 * vx::element_count(region); },
          .run = [](const vx::Call& call) { Thinning(call).run(); }};
}

vx::Operation skeletonize() {
  return {.name = "skeletonize",
          .summary = "Thins objects to lines, and keeps their topology. It runs on the CPU.",
          .inputs = {{"mask", "Any value but zero is set."}},
          .expansion = "[{id: set, op: expr, code: mask != 0}, {id: thinned, op: thin}]"};
}

}  // namespace segmentation
