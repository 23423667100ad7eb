// How the pages of a TIFF file make up an image.
#pragma once

#include "page.hpp"

namespace tiff_format {

/// Pages along three axes, which are nearly always z, c and t.
struct Stack {
  /// Along `sample_axis` it counts the samples of every plane.
  vx_image_info info = vx::blank_info();
  /// In one page.
  int64_t samples = 1;
  /// The order of the planes, fastest first. The default is ImageJ's.
  std::array<int, 3> order = {VX_C, VX_Z, VX_T};
  int width_axis = VX_X;
  int height_axis = VX_Y;
  /// One of those in `order`.
  int sample_axis = VX_C;

  static Stack of_one(const Page& page) {
    Stack stack{vx::blank_info(pixel_type(page.shape)), page.shape.samples};
    vx::set_axis(stack.info, VX_X, page.shape.width);
    vx::set_axis(stack.info, VX_Y, page.shape.height);
    if (page.shape.samples > 1) {
      vx::set_axis(stack.info, VX_C, page.shape.samples);
    }
    return stack;
  }

  /// How far one page reaches along an axis in `order`.
  [[nodiscard]] int64_t thickness(int axis) const { return axis == sample_axis ? samples : 1; }
  [[nodiscard]] int64_t planes_along(int axis) const { return info.shape[axis] / thickness(axis); }
  [[nodiscard]] int64_t plane_count() const {
    return planes_along(order[0]) * planes_along(order[1]) * planes_along(order[2]);
  }
  /// `position` counts planes.
  [[nodiscard]] int64_t plane_index(const std::array<int64_t, VX_AXIS_COUNT>& position) const {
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
    vx::set_axis(info, axis, count * thickness(axis));
  }
  void require_pages(int64_t pages) const {
    if (pages < plane_count()) {
      throw vx::file_error(vx::text("it is cut short: its description promises ", plane_count(),
                                    " pages, and it has ", pages));
    }
  }
};

/// One of a file's images.
struct Series {
  Stack stack;
  /// The page of each plane, or a single page whose pixels all the others follow.
  Pages planes;
  /// The other files that it uses.
  std::vector<std::filesystem::path> companions;
};

}  // namespace tiff_format
