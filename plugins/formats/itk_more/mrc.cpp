// MRC maps and stacks of electron microscopy.
#include "formats.hpp"
#include "limits.hpp"
#include "mrc_header.hpp"
#include "opening.hpp"
#include "storage/pixel_reader.hpp"
#include "storage/pixel_writer.hpp"

namespace itk_more {
namespace {

constexpr int64_t header_bytes = sizeof(MrcHeader);

class Reader {
 public:
  Reader(const vx_host* host, const vx::File& file, vx_image_info& info, const vx_sink* warnings) {
    storage::StoredPixels stored{open_with_header(file, header_bytes)};
    MrcHeader header{};
    stored.file->read(0, reinterpret_cast<char*>(&header), header_bytes);
    stored.swapped = make_native(header);
    describe(header, info, warnings);
    stored.start = header_bytes + header.extended_bytes;
    pixels_.emplace(host, info, storage::interleaved_order, stored);
  }

  void read(const vx_region& region, void* pixels) { pixels_->read(region, pixels); }

 private:
  std::optional<storage::PixelReader> pixels_;
};

/// Viewers set their contrast by these. They come from the file, and so do not depend on the order
/// in which its regions were written. They stay unknown if a value is not finite.
template <class T>
void add_statistics(const storage::File& file, int64_t count, MrcHeader& header) {
  constexpr int64_t values_per_step = 1 << 18;
  std::vector<T> values(1);
  const auto load = [&](int64_t first) {
    file.read(header_bytes + first * int64_t{sizeof(T)}, reinterpret_cast<char*>(values.data()),
              static_cast<int64_t>(values.size() * sizeof(T)));
  };
  load(0);
  // Sums of distances from one of the values lose little to a large mean.
  const double offset = values[0];
  T lowest = values[0];
  T highest = values[0];
  double sum = 0;
  double squares = 0;
  for (int64_t first = 0; first < count; first += values_per_step) {
    values.resize(std::min(values_per_step, count - first));
    load(first);
    for (const T value : values) {
      lowest = std::min(lowest, value);
      highest = std::max(highest, value);
      sum += value - offset;
      squares += (value - offset) * (value - offset);
    }
  }
  if (std::isfinite(squares)) {
    const double mean = sum / static_cast<double>(count);
    header.minimum = lowest;
    header.maximum = highest;
    header.mean = static_cast<float>(offset + mean);
    header.deviation = static_cast<float>(
        std::sqrt(std::max(squares / static_cast<double>(count) - mean * mean, 0.0)));
  }
}

class Writer {
 public:
  static void check(const vx::File&, const vx_image_info& info, const vx_sink* warnings) {
    // Programs disagree on whether its bytes have a sign.
    check_limits({"MRC", {VX_INT16, VX_UINT16, VX_FLOAT32}, {1}, true, false, INT32_MAX}, info,
                 warnings);
    if (info.unit == VX_UNIT_NONE && !std::ranges::equal(info.spacing, vx::blank_info().spacing)) {
      vx::warn(warnings, "MRC cannot hold a spacing without a unit, so it is lost; .tif keeps it");
    }
  }

  Writer(const vx_host* host, const vx::File& file, const vx_image_info& info)
      : info_(info),
        file_(file.path(), storage::File::new_file),
        pixels_(host, info, storage::image_order) {
    pixels_.store_in(file_, header_bytes);
  }

  void write(const vx_region& region, const void* pixels) { pixels_.write(region, pixels); }
  void commit() {
    MrcHeader header = mrc_header_for(info_);
    const auto add =
        info_.type == VX_FLOAT32
            ? add_statistics<float>
            : (info_.type == VX_INT16 ? add_statistics<int16_t> : add_statistics<uint16_t>);
    add(file_, vx::element_count(vx::whole(info_)), header);
    file_.write(0, reinterpret_cast<const char*>(&header), header_bytes);
    file_.close();
  }

 private:
  vx_image_info info_;
  storage::File file_;
  storage::PixelWriter pixels_;
};

}  // namespace

vx_format mrc_format() {
  static constexpr auto extensions = std::to_array<const char*>({".mrc", ".rec", nullptr});
  vx_format format = vx::format("mrc", "MRC maps and stacks.", extensions.data());
  format.flags = VX_FORMAT_READS_REGIONS | VX_FORMAT_WRITES_REGIONS;
  vx::set_reader<Reader>(format);
  vx::set_writer<Writer>(format);
  return format;
}

}  // namespace itk_more
