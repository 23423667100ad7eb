#include "batch/thumbnail.hpp"

namespace voxloom::host {
namespace {

constexpr int64_t longest_side = 320;
constexpr int64_t band_bytes = int64_t{8} << 20;

std::pair<double, double> shown_range(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) {
    return {0, 1};
  }
  std::ranges::sort(values);
  const size_t outliers = values.size() / 1000;
  const std::pair range(values[outliers], values[values.size() - 1 - outliers]);
  return range.first < range.second ? range : std::pair(values.front(), values.back());
}

bool is_on_outline(const Miniature& objects, int64_t x, int64_t y) {
  const auto at = [&](int64_t column, int64_t row) {
    return objects.values[std::clamp<int64_t>(row, 0, objects.height - 1) * objects.width +
                          std::clamp<int64_t>(column, 0, objects.width - 1)];
  };
  const double own = at(x, y);
  return own != 0 &&
         (at(x - 1, y) != own || at(x + 1, y) != own || at(x, y - 1) != own || at(x, y + 1) != own);
}

}  // namespace

Miniature miniature_of(Store& store, const vx_image_info& info, Lane& host) {
  const int64_t columns = info.shape[VX_X];
  const int64_t rows = info.shape[VX_Y];
  const int64_t side = std::max(columns, rows);
  Miniature result{vx::divide_up(columns * longest_side, side),
                   vx::divide_up(rows * longest_side, side)};
  const int64_t band_rows = vx::divide_up(band_bytes, columns * vx::type_bytes(info.type));
  View band;
  for (int64_t y = 0; y < result.height; ++y) {
    const int64_t row = (2 * y + 1) * rows / (2 * result.height);
    if (y == 0 || row >= band.region.start[VX_Y] + band.region.extent[VX_Y]) {
      band = store.read({{0, row, info.shape[VX_Z] / 2, 0, 0},
                         {columns, std::min(band_rows, rows - row), 1, 1, 1}},
                        host);
    }
    vx::with_type(info.type, [&]<class T>(T) {
      const T* pixels =
          reinterpret_cast<const T*>(band.data()) + (row - band.region.start[VX_Y]) * columns;
      for (int64_t x = 0; x < result.width; ++x) {
        const int64_t column = (2 * x + 1) * columns / (2 * result.width);
        result.values.push_back(static_cast<double>(pixels[column]));
      }
    });
  }
  return result;
}

Image thumbnail_of(const Miniature& image, const Miniature* objects) {
  constexpr std::array<std::array<uint8_t, 3>, 6> colours = {{{255, 214, 0},
                                                              {0, 229, 255},
                                                              {255, 64, 200},
                                                              {80, 255, 80},
                                                              {255, 120, 40},
                                                              {150, 150, 255}}};
  const auto [black, white] = shown_range(image.values);
  const size_t plane = image.values.size();
  std::vector<uint8_t> pixels(3 * plane);
  for (size_t index = 0; index < plane; ++index) {
    const double share = (image.values[index] - black) / (white - black);
    std::array<uint8_t, 3> colour{};
    colour.fill(static_cast<uint8_t>(share > 0 ? std::min(share, 1.0) * 255 : 0));
    const auto [y, x] = std::div(static_cast<int64_t>(index), image.width);
    if (objects != nullptr && is_on_outline(*objects, x, y)) {
      colour = colours[static_cast<uint64_t>(objects->values[index]) % colours.size()];
    }
    for (size_t channel = 0; channel < 3; ++channel) {
      pixels[channel * plane + index] = colour[channel];
    }
  }
  return Image::copy({.shape = {3, image.height, image.width}, .axes = "cyx", .color = true},
                     pixels.data());
}

}  // namespace voxloom::host
