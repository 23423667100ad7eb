#include "pyramid.hpp"

#include <map>

namespace tiff_format {
namespace {

bool is_smaller_version(const PageShape& small, const PageShape& full) {
  const double height = static_cast<double>(full.height) * small.width / full.width;
  const double rounding = 1 + static_cast<double>(full.height) / full.width;
  return small ==
             PageShape{small.width, small.height, full.samples, full.bits, full.sample_format} &&
         small.width < full.width && std::abs(height - small.height) <= rounding;
}

/// Levels that follow the image as pages of their own, largest first. A tiled pyramid's thumbnail
/// is in strips.
std::vector<Pages> levels_among(const Pages& pages, const Series& series) {
  const Page& full = series.planes[0];
  std::map<PageShape, Pages, std::greater<>> shapes;
  for (const Page& page : pages) {
    if (page.tiled == full.tiled && is_smaller_version(page.shape, full.shape)) {
      shapes[page.shape].push_back(page);
    }
  }
  std::vector<Pages> levels;
  for (auto& [shape, planes] : shapes) {
    if (std::ssize(planes) == series.stack.plane_count()) {
      levels.push_back(std::move(planes));
    }
  }
  return levels;
}

/// A level that each page holds in a directory below its own.
Pages level_below(const Pages& planes, size_t level) {
  Pages smaller;
  std::optional<Handle> handle;
  for (const Page& page : planes) {
    if (smaller.empty() || smaller.back().file != page.file) {
      handle.emplace(*page.file, header_only_mode);
    }
    if (level <= page.levels.size()) {
      handle->call(TIFFSetSubDirectory, page.levels[level - 1]);
      smaller.push_back(current_page(*handle, page.file));
    }
    if (level > page.levels.size() || smaller.back().shape != smaller[0].shape ||
        !is_smaller_version(smaller[0].shape, page.shape)) {
      throw vx::file_error(
          vx::text("its level ", level, " is not a smaller version of all its planes"));
    }
  }
  return smaller;
}

/// The level covers the same space. Its length is often a rounded fraction of the full one.
void shrink(vx_image_info& info, int axis, int64_t length) {
  const auto full = static_cast<double>(std::exchange(info.shape[axis], length));
  double factor = full / length;
  for (const double whole : {std::round(factor), std::exp2(std::round(std::log2(factor)))}) {
    factor = std::abs(full / whole - length) < 1 ? whole : factor;
  }
  info.origin[axis] += (factor - 1) / 2 * info.spacing[axis];
  info.spacing[axis] *= factor;
}

}  // namespace

void choose_level(const vx::File& file, const Pages& pages, Series& series) {
  Stack& stack = series.stack;
  const bool plain = stack.width_axis == VX_X && stack.height_axis == VX_Y &&
                     std::ssize(series.planes) == stack.plane_count();
  const int64_t below = std::ssize(series.planes[0].levels);
  std::vector<Pages> among = below == 0 ? levels_among(pages, series) : std::vector<Pages>();
  const int64_t level = *file.integer("level", 0, plain ? below + std::ssize(among) : 0);
  if (level > 0) {
    series.planes = below > 0 ? level_below(series.planes, level) : std::move(among[level - 1]);
    shrink(stack.info, VX_X, series.planes[0].shape.width);
    shrink(stack.info, VX_Y, series.planes[0].shape.height);
  }
}

}  // namespace tiff_format
