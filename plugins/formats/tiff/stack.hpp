// How the pages of a TIFF file make up an image.
#pragma once

#include "page.hpp"

namespace tiff_format {

/// Pages along z, c and t.
struct Stack {
  /// Along c it counts the samples of every channel.
  vx_image_info info = vx::blank_info();
  /// In one page.
  int64_t samples = 1;
  /// The order of the planes, fastest first. The default is ImageJ's.
  std::array<int, 3> order = {VX_C, VX_Z, VX_T};

  [[nodiscard]] int64_t planes_along(int axis) const {
    return info.shape[axis] / (axis == VX_C ? samples : 1);
  }
  [[nodiscard]] int64_t plane_count() const {
    return planes_along(VX_Z) * planes_along(VX_C) * planes_along(VX_T);
  }
  [[nodiscard]] int64_t plane_index(int64_t z, int64_t channel, int64_t t) const {
    const std::array<int64_t, VX_AXIS_COUNT> position = {0, 0, z, channel, t};
    return position[order[0]] +
           planes_along(order[0]) *
               (position[order[1]] + planes_along(order[1]) * position[order[2]]);
  }

  /// Sets a length that the file's description gives.
  void set_planes(int axis, int64_t count) {
    constexpr int64_t most_planes = int64_t{1} << 31;
    if (count < 1 || count > most_planes / plane_count()) {
      throw vx::file_error(vx::text("its description is damaged: it gives ", count,
                                    " planes along ", vx::axis_letters[axis]));
    }
    vx::set_axis(info, axis, count * (axis == VX_C ? samples : 1));
  }
  void require_pages(int64_t pages) const {
    if (pages < plane_count()) {
      throw vx::file_error(vx::text("it is cut short: its description promises ", plane_count(),
                                    " pages, and it has ", pages));
    }
  }
};

/// The offsets of directories.
using Pages = std::vector<uint64_t>;

}  // namespace tiff_format
