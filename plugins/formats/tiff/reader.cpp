#include "reader.hpp"

#include "series.hpp"

namespace tiff_format {
namespace {

constexpr int64_t pixels_per_task = 1 << 18;

/// Cuts a part between strips or tiles, so that no two tasks decode the same one.
void add_tasks(const PagePart& part, std::vector<PagePart>& tasks) {
  const Page& page = *part.page;
  if (page.raw_start != 0) {
    tasks.push_back(part);
    return;
  }
  const int64_t width =
      vx::round_up(std::min(vx::divide_up(pixels_per_task, page.block_height), page.shape.width),
                   page.block_width);
  const int64_t height = vx::round_up(vx::divide_up(pixels_per_task, width), page.block_height);
  const int64_t bytes = vx::divide_up(page.shape.bits, 8);
  const auto& [start, extent] = part.region;
  for (int64_t y = start[VX_Y] / height * height; y < start[VX_Y] + extent[VX_Y]; y += height) {
    for (int64_t x = start[VX_X] / width * width; x < start[VX_X] + extent[VX_X]; x += width) {
      PagePart& task = tasks.emplace_back(part);
      task.region =
          storage::shared_part(part.region, {{x, y}, {width, height, 1, page.shape.samples, 1}});
      task.pixels += storage::distance_to(task.region, part.region, part.strides) * bytes;
    }
  }
}

}  // namespace

Reader::Reader(const vx_host* host, const vx::File& file, vx_image_info& info,
               const vx_sink* warnings)
    : host_(host), series_(open_series(file, warnings)), readers_(vx::thread_count(host)) {
  info = series_.stack.info;
}

std::vector<PagePart> Reader::parts_of(const vx_region& region, char* pixels) const {
  const Stack& stack = series_.stack;
  const storage::Strides strides = storage::strides_of(region);
  const auto first = [&](int axis) { return region.start[axis] / stack.thickness(axis); };
  const auto planes_along = [&](int axis) {
    return vx::divide_up(region.start[axis] + region.extent[axis], stack.thickness(axis)) -
           first(axis);
  };
  const auto in_page = [&](const auto& values, int64_t others) {
    return std::array{values[stack.width_axis], values[stack.height_axis], others,
                      values[stack.sample_axis], others};
  };
  const int64_t count =
      planes_along(stack.order[0]) * planes_along(stack.order[1]) * planes_along(stack.order[2]);
  std::vector<PagePart> parts;
  for (int64_t index = 0; index < count; ++index) {
    std::array<int64_t, VX_AXIS_COUNT> position{};
    vx_region box = region;
    int64_t rest = index;
    for (const int axis : stack.order) {
      position[axis] = first(axis) + rest % planes_along(axis);
      rest /= planes_along(axis);
      box.start[axis] = position[axis] * stack.thickness(axis);
      box.extent[axis] = stack.thickness(axis);
    }
    box = storage::shared_part(box, region);
    const int64_t plane = stack.plane_index(position);
    const int64_t page = series_.planes.size() > 1 ? plane : 0;
    PagePart part{
        &series_.planes[page],
        plane - page,
        {},
        pixels + storage::distance_to(box, region, strides) * vx::type_bytes(stack.info.type),
        in_page(strides, 0)};
    std::ranges::copy(in_page(box.start, 0), part.region.start);
    std::ranges::copy(in_page(box.extent, 1), part.region.extent);
    part.region.start[VX_C] %= stack.samples;
    add_tasks(part, parts);
  }
  return parts;
}

void Reader::read(const vx_region& region, void* pixels) {
  const std::vector<PagePart> parts = parts_of(region, static_cast<char*>(pixels));
  vx::parallel_for(host_, std::ssize(parts), [&](int64_t index, int worker) {
    const PagePart& part = parts[index];
    std::unique_ptr<PageReader>& reader = readers_.at(worker);
    if (!reader) {
      reader = std::make_unique<PageReader>(host_, cache_);
    }
    try {
      reader->read(part);
    } catch (const vx::Error& error) {
      const std::filesystem::path& file = *part.page->file;
      if (std::ranges::count(series_.companions, file) == 0) {
        throw;
      }
      throw vx::file_error("its companion " + file.string() + ": " + error.what());
    }
  });
}

}  // namespace tiff_format
