#include "series.hpp"

#include <map>

#include "imagej.hpp"
#include "lsm.hpp"
#include "ome.hpp"
#include "pyramid.hpp"
#include "shaped.hpp"
#include "storage/paths.hpp"
#include "storage/promises.hpp"

namespace tiff_format {
namespace {

/// Pages of one shape make an image, and tifffile starts another with each description. Pages that
/// all have a description are frames that were appended one at a time.
std::vector<Pages> group_pages(const Pages& pages) {
  const bool frames = std::ranges::all_of(pages, [](const Page& page) {
    return page.extra || (!page.array.empty() && !shaped::is_truncated(page.array));
  });
  // Some programs mark every page as reduced.
  const bool skips_extras = !std::ranges::all_of(pages, &Page::extra);
  std::vector<Pages> groups;
  std::map<PageShape, size_t> open;
  for (const Page& page : pages) {
    if (page.extra && skips_extras) {
      continue;
    }
    if (!open.contains(page.shape) || (!frames && !page.array.empty())) {
      open[page.shape] = groups.size();
      groups.emplace_back();
    }
    groups[open[page.shape]].push_back(page);
  }
  return groups;
}

/// For a stack that has a directory for its first plane alone.
void require_following_planes(const Series& series, int64_t file_size) {
  const Page& page = series.planes[0];
  if (page.raw_start == 0) {
    series.stack.require_pages(1);
  }
  const long double promised = storage::promised_bytes(series.stack.info);
  if (promised > file_size - page.raw_start) {
    throw storage::cut_short(file_size - page.raw_start, promised);
  }
}

Series read_without_ome(const vx::File& file, const Listing& listing, const vx_sink* warnings) {
  std::vector<Pages> groups = group_pages(listing.pages);
  const std::optional<int64_t> chosen = file.integer("series", 0, std::ssize(groups) - 1);
  if (!chosen && groups.size() > 1) {
    size_t all = 0;
    for (const Pages& group : groups) {
      all += group.size();
    }
    vx::warn(warnings,
             vx::text("pages that belong to other images are left out: ", all - groups[0].size(),
                      " of ", all, "; choose an image with #series=0 to ", groups.size() - 1));
  }
  Pages& pages = groups[chosen.value_or(0)];
  const int64_t count = std::ssize(pages);
  const bool first = chosen.value_or(0) == 0;
  Stack stack = Stack::of_one(pages[0]);
  if (first && imagej::describes(listing.description)) {
    imagej::read(listing.description, listing.resolution, count, stack, warnings);
  } else if (first && !listing.lsm_record.empty()) {
    lsm::read(listing, count, stack);
  } else if (!shaped::read(pages[0], count, stack, warnings) && count > 1) {
    stack.set_planes(VX_Z, count);
  }
  pages.resize(std::min(count, stack.plane_count()));
  Series series{stack, std::move(pages)};
  if (count < stack.plane_count() && series.planes[0].fault.empty()) {
    require_following_planes(series, listing.file_size);
  }
  return series;
}

Listing list_file(const std::filesystem::path& path) {
  return storage::has_extension(path, ".ome") ? Listing{storage::File(path, O_RDONLY).description()}
                                              : list_pages(path);
}

}  // namespace

Series open_series(const vx::File& file, const vx_sink* warnings) {
  const Listing listing = list_file(file.path());
  Series series = listing.pages.empty() || ome::describes(listing.description)
                      ? ome::read(file, listing, warnings)
                      : read_without_ome(file, listing, warnings);
  if (file.option("level")) {
    choose_level(file, listing.pages, series);
  }
  for (const Page& page : series.planes) {
    if (!page.fault.empty()) {
      throw vx::file_error(*page.file == file.path()
                               ? page.fault
                               : "its companion " + page.file->string() + ": " + page.fault);
    }
  }
  if (const int orientation = series.planes[0].orientation; orientation > ORIENTATION_TOPLEFT) {
    vx::warn(warnings,
             vx::text("its rows are read as stored, without turning them by its Orientation of ",
                      orientation));
  }
  Stack& stack = series.stack;
  if (series.planes[0].color && stack.sample_axis == VX_C && stack.planes_along(VX_C) == 1) {
    stack.info.flags = VX_IMAGE_COLOR;
  }
  return series;
}

}  // namespace tiff_format
