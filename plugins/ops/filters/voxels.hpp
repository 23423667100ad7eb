// For kernels that have a thread for each voxel and look at its neighbours.
#pragma once

#include <voxloom/sdk/operation.hpp>
#include <voxloom/sdk/passes.hpp>

namespace filters {

using Extent = std::array<int64_t, 3>;

/// A thread's loop turns in one launch. Drivers cut long ones short, or reset the display.
inline constexpr int64_t most_turns = 30'000;

vx_region grown(const vx_region& region, const Extent& margin);

/// All that window_voxel.kernel declares but its images, for threads that cover `region`.
vx::Bindings voxel_bindings(const vx::Call& call, vx_type type, uint32_t border,
                            const vx_region& region);

/// In the output's type, which is a float.
vx::Scratch<std::byte> upload_reals(const vx::Call& call, const std::vector<double>& values);

/// The call's region of the input and a margin, in the output's type and under the step's border.
/// A neighbour lies at the same offset from every voxel.
class Padded {
 public:
  Padded(const vx::Call& call, const Extent& margin);

  [[nodiscard]] const vx::Scratch<std::byte>& values() const { return values_; }
  [[nodiscard]] int64_t offset(const Extent& steps) const;
  /// The offset of the first voxel of a part of the padded region.
  [[nodiscard]] int64_t corner_of(const vx_region& part) const;
  /// What padded_voxel.kernel declares, for threads that cover a part of the padded region.
  [[nodiscard]] vx::Bindings bindings(const vx_region& part) const;

 private:
  vx_type type_;
  vx_region region_;
  vx::Scratch<std::byte> values_;
};

/// The scratch memory of `padded` arrays with a margin and `plain` without, and of the input
/// when it is converted.
int64_t padded_bytes(const vx::Step& step, const vx_region& region, const Extent& margin,
                     int padded, int plain);

}  // namespace filters
