#include "reader.hpp"

#include <nlohmann/json.hpp>

#include <voxloom/sdk/parallel.hpp>

#include "imagej.hpp"
#include "ome.hpp"

namespace tiff_format {
namespace {

constexpr int64_t pixels_per_task = 1 << 20;

/// Every directory, with 0 for those that are not a page like the first.
Pages list_directories(Handle& handle, int64_t& unlike) {
  const PageShape shape = page_shape(handle);
  check_page(handle);
  Pages pages = {TIFFCurrentDirOffset(handle.get())};
  while (TIFFLastDirectory(handle.get()) == 0) {
    handle.call(TIFFReadDirectory);
    const bool extra =
        (handle.tag<uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
    if (!extra && page_shape(handle) == shape) {
      check_page(handle);
      pages.push_back(TIFFCurrentDirOffset(handle.get()));
    } else {
      pages.push_back(0);
      unlike += extra ? 0 : 1;
    }
  }
  return pages;
}

/// tifffile describes an array as {"shape": [...], "axes": "..."}, where the axes are optional.
bool read_array_axes(const std::string& description, int64_t pages, Stack& stack) {
  auto array = nlohmann::json::parse(description, nullptr, false);
  if (!array.is_object() || !array["axes"].is_string() || !array["shape"].is_array()) {
    return false;
  }
  const auto letters = array["axes"].get<std::string>();
  Stack named = stack;
  for (size_t place = 0; place < letters.size(); ++place) {
    const size_t found = std::string_view("ZCT").find(letters[place]);
    if (found != std::string_view::npos && array["shape"][place].is_number_integer()) {
      const int axis = VX_Z + static_cast<int>(found);
      named.set_planes(axis, array["shape"][place].get<int64_t>());
      // Each axis is faster than those before it.
      const auto position = std::ranges::find(named.order, axis);
      std::rotate(named.order.begin(), position, position + 1);
    }
  }
  if (named.plane_count() != pages) {
    return false;
  }
  stack = named;
  return true;
}

Stack one_page(const Handle& handle) {
  const PageShape shape = page_shape(handle);
  Stack stack{vx::blank_info(pixel_type(shape)), shape.samples};
  vx::set_axis(stack.info, VX_X, shape.width);
  vx::set_axis(stack.info, VX_Y, shape.height);
  if (shape.samples > 1) {
    vx::set_axis(stack.info, VX_C, shape.samples);
  }
  stack.info.flags = page_is_color(handle) ? VX_IMAGE_COLOR : 0U;
  return stack;
}

/// Completes a stack of one page, and gives the page of each plane.
Pages arrange(Handle& handle, Stack& stack, const vx_sink* warnings) {
  const auto* const text = handle.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION);
  const std::string description = text != nullptr ? text : "";
  const imagej::Resolution resolution = {handle.tag<float>(TIFFTAG_XRESOLUTION),
                                         handle.tag<float>(TIFFTAG_YRESOLUTION)};
  int64_t unlike = 0;
  Pages pages = list_directories(handle, unlike);
  if (ome::describes(description)) {
    return ome::read(description, pages, stack, warnings);
  }
  std::erase(pages, 0);
  if (unlike > 0) {
    vx::warn(warnings, vx::text("pages that differ from the first in size or type are left out: ",
                                unlike, " of ", std::ssize(pages) + unlike));
  }
  if (imagej::describes(description)) {
    imagej::read(description, resolution, std::ssize(pages), stack, warnings);
  } else if (!read_array_axes(description, std::ssize(pages), stack) && pages.size() > 1) {
    stack.set_planes(VX_Z, std::ssize(pages));
  }
  return pages;
}

}  // namespace

Reader::Reader(const vx_host* host, const char* path, vx_image_info& info, const vx_sink* warnings)
    : host_(host), path_(path), readers_(vx::thread_count(host)) {
  readers_[0] = std::make_unique<PageReader>(path_);
  Handle& handle = readers_[0]->handle();
  stack_ = one_page(handle);
  rows_per_task_ =
      vx::round_up(vx::divide_up(pixels_per_task, std::max<int64_t>(stack_.info.shape[VX_X], 1)),
                   std::max<int64_t>(rows_per_block(handle), 1));
  planes_ = arrange(handle, stack_, warnings);
  if (stack_.planes_along(VX_C) > 1) {
    stack_.info.flags = 0;
  }
  info = stack_.info;
}

std::vector<PagePart> Reader::parts_of(const vx_region& region, char* pixels) const {
  const auto end = [&](int axis) { return region.start[axis] + region.extent[axis]; };
  // Where the page that holds a sample ends, or the task that holds a row.
  const auto next = [&](int axis, int64_t index, int64_t step) {
    return std::min(vx::round_up(index + 1, step), end(axis));
  };
  const int64_t bytes = vx::type_bytes(stack_.info.type);
  const int64_t volume_bytes =
      region.extent[VX_X] * region.extent[VX_Y] * region.extent[VX_Z] * bytes;
  std::vector<PagePart> parts;
  for (int64_t t = region.start[VX_T]; t < end(VX_T); ++t) {
    for (int64_t c = region.start[VX_C]; c < end(VX_C); c = next(VX_C, c, stack_.samples)) {
      for (int64_t z = region.start[VX_Z]; z < end(VX_Z); ++z) {
        for (int64_t y = region.start[VX_Y]; y < end(VX_Y); y = next(VX_Y, y, rows_per_task_)) {
          vx_region box = {{region.start[VX_X], y, z, c, t},
                           {region.extent[VX_X], next(VX_Y, y, rows_per_task_) - y, 1,
                            next(VX_C, c, stack_.samples) - c, 1}};
          char* const corner = pixels + vx::Runs(region, box).start(0) * bytes;
          box.start[VX_C] %= stack_.samples;
          parts.push_back(
              {planes_[stack_.plane_index(z, c / stack_.samples, t)], box, corner, volume_bytes});
        }
      }
    }
  }
  return parts;
}

void Reader::read(const vx_region& region, void* pixels) {
  const std::vector<PagePart> parts = parts_of(region, static_cast<char*>(pixels));
  vx::parallel_for(host_, std::ssize(parts), [&](int64_t index, int worker) {
    std::unique_ptr<PageReader>& reader = readers_.at(worker);
    if (!reader) {
      reader = std::make_unique<PageReader>(path_);
    }
    reader->read(parts[index]);
  });
}

}  // namespace tiff_format
