// Finding the pages of an OME-TIFF's image.
#include "ome.hpp"
#include "ome_set.hpp"

namespace tiff_format::ome {
namespace {

namespace fs = std::filesystem;

/// The user's choice, or else the first image that has planes in the file that was opened.
size_t choose_image(const vx::File& file, const FileSet& set, const vx_sink* warnings) {
  const std::vector<xml_node>& images = set.images();
  if (const std::optional<int64_t> chosen = file.integer("series", 0, std::ssize(images) - 1)) {
    return *chosen;
  }
  const auto own = std::ranges::find_if(images, [&](const xml_node& pixels) {
    return std::ranges::any_of(children(pixels, "TiffData"), [&](const xml_node& run) {
      return set.file_of(run) == file.path();
    });
  });
  const size_t index = own == images.end() ? 0 : own - images.begin();
  if (images.size() > 1) {
    vx::warn(warnings, vx::text("it describes ", images.size(), " images, and number ", index,
                                " is read; choose one with #series=0 to ", images.size() - 1));
  }
  return index;
}

int64_t first_page(const xml_node& run, const Pages& pages, int64_t count) {
  const auto page = number<int64_t>(run, "IFD", 0);
  if (page < 0 || count < 0 || page > std::ssize(pages) - count) {
    throw damaged("it names pages that the file does not have");
  }
  return page;
}

Pages planes_of(const std::vector<xml_node>& runs, FileSet& set, const Stack& stack) {
  std::set<const Pages*> files;
  int64_t page_count = 0;
  for (const xml_node& run : runs) {
    const Pages& pages = set.pages_of(run);
    page_count += files.insert(&pages).second ? std::ssize(pages) : 0;
  }
  stack.require_pages(page_count);
  Pages planes(stack.plane_count());
  for (const xml_node& run : runs) {
    const auto first = [&](int axis) {
      const auto index = number<int64_t>(run, along("First", axis), 0);
      if (index < 0 || index >= stack.planes_along(axis)) {
        throw damaged(vx::text(along("First", axis), " is ", index));
      }
      return index;
    };
    const Pages& pages = set.pages_of(run);
    const int64_t plane = stack.plane_index({0, 0, first(VX_Z), first(VX_C), first(VX_T)});
    const int64_t unstated = run.attribute("IFD").empty() ? std::ssize(pages) : 1;
    const int64_t count = std::min(number(run, "PlaneCount", unstated), std::ssize(planes) - plane);
    std::copy_n(pages.begin() + first_page(run, pages, count), count, planes.begin() + plane);
  }
  const auto missing = std::ranges::count_if(
      planes, [&](const Page& page) { return !page.file || page.shape != planes[0].shape; });
  if (missing > 0) {
    throw damaged(vx::text(missing, " of its ", planes.size(), " planes have no page that fits"));
  }
  return planes;
}

}  // namespace

Series read(const vx::File& file, const Listing& listing, const vx_sink* warnings) {
  FileSet set(file.path(), listing);
  if (set.images().empty()) {
    throw damaged("it describes no image");
  }
  const size_t index = choose_image(file, set, warnings);
  const xml_node pixels = set.images()[index];
  std::vector<xml_node> runs = children(pixels, "TiffData");
  if (runs.empty() && index > 0) {
    throw damaged(vx::text("it gives no pages for image ", index));
  }
  // A null element has the defaults, which stand for all the pages of the file.
  runs.resize(std::max<size_t>(runs.size(), 1));
  std::set<fs::path> files;
  for (const xml_node& run : runs) {
    files.insert(set.file_of(run));
  }
  FileSet::require(files);
  const Pages& pages = set.pages_of(runs[0]);
  const Page& first = pages[first_page(runs[0], pages, 1)];
  Series series{Stack::of_one(first)};
  read_pixels_element(pixels, series.stack, warnings);
  series.planes = planes_of(runs, set, series.stack);
  if (series.planes[0].shape != first.shape) {
    throw damaged("its planes differ in size or type");
  }
  series.companions = set.companions();
  return series;
}

}  // namespace tiff_format::ome
