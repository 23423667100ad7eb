// The connected components of one tile, numbered from 1 in raster order of their first voxels.
// The mask is packed to bits, and union-find joins its runs along x rather than its voxels.
#pragma once

#include <memory>

#include <voxloom/sdk/operation.hpp>

namespace segmentation {

/// In the tile's own indices.
struct Box {
  std::array<int64_t, 3> start;
  std::array<int64_t, 3> extent;

  [[nodiscard]] int64_t voxels() const { return extent[0] * extent[1] * extent[2]; }
};

class Components {
 public:
  virtual ~Components() = default;

  /// For each row, and then for the end, how many components start before it.
  virtual std::vector<uint32_t> counts_before_rows() = 0;
  virtual std::vector<uint32_t> labels_in(const Box& box) = 0;
  /// Writes the call's output. Unless it is empty, `renamed` has a new label for each old one, and
  /// 0.
  virtual void write(const std::vector<uint32_t>& renamed) = 0;
};

/// Voxels are neighbours if their indices differ, by one, along at most `reach` axes.
std::unique_ptr<Components> components_on_host(const vx::Call& call, int reach);
std::unique_ptr<Components> components_with_kernels(const vx::Call& call, int reach);

}  // namespace segmentation
