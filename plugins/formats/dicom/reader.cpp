#include "reader.hpp"

#include "storage/layout.hpp"

namespace dicom {
namespace {

bool is_rescaled(const Frame& frame) { return frame.slope != 1 || frame.intercept != 0; }

/// Whether every value that the slice could hold is an int16 once it is rescaled.
bool fits_int16(const Slice& slice) {
  const Encoding& encoding = slice.encoding();
  const Frame& frame = *slice.frame;
  const double range = std::ldexp(1, encoding.bits_stored);
  const double lowest = encoding.is_signed ? -range / 2 : 0;
  const auto fits = [&](double stored) {
    const double value = stored * frame.slope + frame.intercept;
    return value == vx::cast<int16_t>(value);
  };
  return !encoding.is_float && fits(lowest) && fits(lowest + 1) && fits(lowest + range - 1);
}

vx_type type_of(const Grid& grid) {
  const vx_type first = stored_type(grid.at(0, 0, 0).encoding());
  const bool blended =
      std::ranges::any_of(grid.planes, [](const Grid::Plane& plane) { return plane.weight != 0; });
  bool as_stored = !blended;
  bool short_integers = !blended;
  vx_type real = VX_FLOAT32;
  for (const Stack& position : grid.positions) {
    for (const Slice& slice : position) {
      const vx_type type = stored_type(slice.encoding());
      as_stored = as_stored && type == first && !is_rescaled(*slice.frame);
      short_integers = short_integers && fits_int16(slice);
      real = std::max(real, vx::real_type(type));
    }
  }
  if (as_stored) {
    return first;
  }
  return short_integers ? vx_type{VX_INT16} : real;
}

/// Adds `weight` times the rescaled values.
void add_row(const Slice& slice, const char* stored, int64_t step, vx_type type, double weight,
             std::vector<double>& row) {
  const double slope = weight * slice.frame->slope;
  const double intercept = weight * slice.frame->intercept;
  vx::with_type(type, [&]<class T>(T) {
    const auto* values = reinterpret_cast<const T*>(stored);
    for (int64_t x = 0; x < std::ssize(row); ++x) {
      row[x] += values[x * step] * slope + intercept;
    }
  });
}

}  // namespace

Reader::Reader(const vx_host* host, const vx::File& file, vx_image_info& info,
               const vx_sink* warnings)
    : host_(host) {
  const bool resample = file.choice("gaps", {"error", "resample"}) == "resample";
  series_ = open_series(host, file, warnings);
  grid_ = arrange(choose_stack(series_, file, warnings), resample, info, warnings);
  if (grid_.at(0, 0, 0).encoding().color == Color::palette) {
    // A blend of two indices would be an unrelated colour.
    for (Grid::Plane& plane : grid_.planes) {
      plane = {plane.position + std::lround(plane.weight), 0};
    }
  }
  type_ = info.type = type_of(grid_);
}

std::vector<std::filesystem::path> Reader::companions() const {
  std::vector<std::filesystem::path> paths;
  for (const Instance& file : series_) {
    if (!file.name.empty()) {
      paths.push_back(file.path);
    }
  }
  return paths;
}

Reader::PicturePointer Reader::picture_of(const Slice& slice, const vx_region& region) {
  constexpr int64_t cache_bytes = 32 << 20;
  const auto kept = cache_.find(slice.frame);
  PicturePointer picture =
      kept != cache_.end()
          ? kept->second
          : std::make_shared<Picture>(slice, region.start[VX_Y], region.extent[VX_Y]);
  const Encoding& encoding = slice.encoding();
  const bool partly = region.extent[VX_X] < encoding.columns ||
                      region.extent[VX_Y] < encoding.rows || region.extent[VX_C] < encoding.samples;
  if (encoding.storage != Storage::plain && partly) {
    const std::lock_guard lock(mutex_);
    if (std::ssize(next_cache_) * picture->bytes() < cache_bytes) {
      next_cache_.emplace(slice.frame, picture);
    }
  }
  return picture;
}

void Reader::read_plane(const vx_region& region, int64_t z, int64_t channel, int64_t time,
                        char* pixels) {
  const auto [position, weight] = grid_.planes[region.start[VX_Z] + z];
  const Slice& lower = grid_.at(position, channel, region.start[VX_T] + time);
  const Slice& upper =
      grid_.at(position + (weight != 0 ? 1 : 0), channel, region.start[VX_T] + time);
  const PicturePointer below = picture_of(lower, region);
  const PicturePointer above = weight != 0 ? picture_of(upper, region) : nullptr;
  const vx_type lower_type = stored_type(lower.encoding());
  const vx_type upper_type = stored_type(upper.encoding());
  const bool as_stored = !above && lower_type == type_ && !is_rescaled(*lower.frame);
  const int64_t width = region.extent[VX_X];
  const int64_t bytes = vx::type_bytes(type_);
  const int64_t samples = lower.encoding().samples;
  std::vector<double> row(width);
  for (int64_t sample = 0; sample < samples; ++sample) {
    const int64_t c = channel * samples + sample - region.start[VX_C];
    const int64_t plane = (time * region.extent[VX_C] + c) * region.extent[VX_Z] + z;
    for (int64_t y = 0; c >= 0 && c < region.extent[VX_C] && y < region.extent[VX_Y]; ++y) {
      char* const target = pixels + (plane * region.extent[VX_Y] + y) * width * bytes;
      const auto start = [&](const Picture& picture) {
        return picture.at(region.start[VX_X], region.start[VX_Y] + y, sample);
      };
      if (as_stored) {
        storage::copy_strided(start(*below), below->step(), target, 1, width, bytes);
        continue;
      }
      std::ranges::fill(row, 0);
      add_row(lower, start(*below), below->step(), lower_type, 1 - weight, row);
      if (above) {
        add_row(upper, start(*above), above->step(), upper_type, weight, row);
      }
      vx::with_type(type_, [&]<class T>(T) {
        std::ranges::transform(row, reinterpret_cast<T*>(target),
                               [](double value) { return static_cast<T>(value); });
      });
    }
  }
}

void Reader::read(const vx_region& region, void* pixels) {
  const int64_t samples = grid_.at(0, 0, 0).encoding().samples;
  const int64_t first = region.start[VX_C] / samples;
  const int64_t channels = vx::divide_up(region.start[VX_C] + region.extent[VX_C], samples) - first;
  const int64_t depth = region.extent[VX_Z];
  vx::parallel_for(host_, depth * channels * region.extent[VX_T], [&](int64_t number, int) {
    read_plane(region, number % depth, first + number / depth % channels, number / depth / channels,
               static_cast<char*>(pixels));
  });
  cache_ = std::exchange(next_cache_, {});
}

}  // namespace dicom
