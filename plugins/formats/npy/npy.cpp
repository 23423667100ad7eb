// NumPy's array files. They hold no geometry.
#include <voxloom/sdk/plugin.hpp>

#include "header.hpp"
#include "storage/file.hpp"

namespace npy {
namespace {

constexpr int64_t bytes_per_task = int64_t{4} << 20;
constexpr size_t longest_header = 65536;

/// The region with its axes in reverse, as a file in Fortran's order sees it.
vx_region reversed(vx_region region, size_t rank) {
  std::reverse(region.start, region.start + rank);
  std::reverse(region.extent, region.extent + rank);
  return region;
}

/// Copies pixels whose first axis is slowest to ones whose first axis is fastest.
template <class T>
void transpose(const T* from, T* to, const vx_region& region) {
  std::array<int64_t, VX_AXIS_COUNT> strides{};
  int64_t stride = 1;
  for (int axis = VX_T; axis >= VX_X; --axis) {
    strides[axis] = std::exchange(stride, stride * region.extent[axis]);
  }
  const int64_t width = region.extent[VX_X];
  for (int64_t row = 0; row < vx::element_count(region) / width; ++row) {
    int64_t start = 0;
    int64_t rest = row;
    for (int axis = VX_Y; axis <= VX_T; rest /= region.extent[axis++]) {
      start += rest % region.extent[axis] * strides[axis];
    }
    for (int64_t x = 0; x < width; ++x) {
      to[row * width + x] = from[start + x * strides[VX_X]];
    }
  }
}

class Reader {
 public:
  Reader(const vx_host* host, const char* path, vx_image_info& info, const vx_sink*)
      : host_(host),
        file_(path, O_RDONLY),
        start_(static_cast<int64_t>(header_bytes(file_.head(preamble_bytes)))) {
    if (start_ > std::min<int64_t>(longest_header, file_.size())) {
      throw vx::file_error("its header is cut short or damaged");
    }
    header_ = parse_header(file_.head(start_));
    info = header_.info;
    const long double promised = storage::promised_bytes(info);
    if (promised > file_.size() - start_) {
      throw storage::cut_short(file_.size() - start_, promised);
    }
  }

  void read(const vx_region& region, void* pixels) const {
    const vx_image_info& info = header_.info;
    if (!header_.fortran_order) {
      read_runs(vx::whole(info), region, static_cast<char*>(pixels));
      return;
    }
    const size_t rank = vx::axes_text(info).size();
    vx::with_type(info.type, [&]<class T>(T) {
      std::vector<T> stored(vx::element_count(region));
      read_runs(reversed(vx::whole(info), rank), reversed(region, rank),
                reinterpret_cast<char*>(stored.data()));
      transpose(stored.data(), static_cast<T*>(pixels), region);
    });
  }

 private:
  void read_runs(const vx_region& all, const vx_region& region, char* pixels) const {
    const vx::Runs runs(all, region);
    const int64_t pixel = vx::type_bytes(header_.info.type);
    const int64_t length = runs.length() * pixel;
    vx::parallel_ranges(
        host_, runs.count() * length, bytes_per_task, [&](int64_t first, int64_t last, int) {
          for (int64_t at = first; at < last;) {
            const int64_t bytes = std::min(length - at % length, last - at);
            file_.read(start_ + runs.start(at / length) * pixel + at % length, pixels + at, bytes);
            at += bytes;
          }
          for (int64_t at = first; header_.swapped && at < last; at += pixel) {
            std::reverse(pixels + at, pixels + at + pixel);
          }
          for (int64_t at = first; header_.boolean && at < last; ++at) {
            pixels[at] = pixels[at] != 0 ? 1 : 0;
          }
        });
  }

  const vx_host* host_;
  storage::File file_;
  int64_t start_;
  Header header_{};
};

class Writer {
 public:
  static void check(const char*, const vx_image_info& info, const vx_sink* warnings) {
    const std::string axes = vx::axes_text(info);
    if (axes != axes_of_rank(axes.size())) {
      vx::warn(warnings, vx::text(".npy names no axes, so ", axes, " will be read back as ",
                                  axes_of_rank(axes.size())));
    }
    if (!std::ranges::equal(info.direction, vx::blank_info().direction)) {
      vx::warn(warnings, ".npy holds no geometry, so the image's direction is lost");
    }
  }

  Writer(const vx_host*, const char* path, const vx_image_info& info)
      : file_(path, storage::File::new_file), info_(info), header_(header_text(info)) {
    file_.write(0, header_.data(), std::ssize(header_));
  }

  void write(const vx_region& region, const void* pixels) const {
    const vx::Runs runs(vx::whole(info_), region);
    const int64_t pixel = vx::type_bytes(info_.type);
    const int64_t length = runs.length() * pixel;
    for (int64_t run = 0; run < runs.count(); ++run) {
      file_.write(std::ssize(header_) + runs.start(run) * pixel,
                  static_cast<const char*>(pixels) + run * length, length);
    }
  }

  void commit() { file_.close(); }

 private:
  storage::File file_;
  vx_image_info info_;
  std::string header_;
};

}  // namespace
}  // namespace npy

VX_PLUGIN("npy", VOXLOOM_VERSION, plugin) {
  static constexpr std::array<const char*, 2> extensions = {".npy", nullptr};
  vx_format format = vx::format("npy", "NumPy arrays, without geometry.", extensions.data());
  format.flags = VX_FORMAT_READS_REGIONS | VX_FORMAT_WRITES_REGIONS;
  format.probe = [](vx_bytes head) -> uint32_t {
    return storage::text_of(head).starts_with(npy::magic);
  };
  vx::set_reader<npy::Reader>(format);
  vx::set_writer<npy::Writer>(format);
  plugin.add(format);
}
