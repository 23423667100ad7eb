// NumPy's array files. They hold no geometry.
#include <voxloom/sdk/plugin.hpp>

#include "header.hpp"
#include "storage/geometry.hpp"
#include "storage/pixel_writer.hpp"
#include "storage/promises.hpp"
#include "storage/signature.hpp"

namespace npy {
namespace {

constexpr size_t longest_header = 65536;
constexpr storage::AxisOrder fortran_order = {VX_T, VX_C, VX_Z, VX_Y, VX_X};

class Reader {
 public:
  Reader(const vx_host* host, const vx::File& file, vx_image_info& info, const vx_sink*)
      : host_(host),
        file_(file.path(), O_RDONLY),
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
    storage::RawPixels(host_, file_, start_, header_.info,
                       header_.fortran_order ? fortran_order : storage::image_order,
                       header_.swapped)
        .read(region, pixels);
    if (header_.boolean) {
      for (uint8_t& value : std::span(static_cast<uint8_t*>(pixels), vx::element_count(region))) {
        value = value != 0 ? 1 : 0;
      }
    }
  }

 private:
  const vx_host* host_;
  storage::File file_;
  int64_t start_;
  Header header_{};
};

class Writer {
 public:
  static void check(const vx::File&, const vx_image_info& info, const vx_sink* warnings) {
    const std::string axes = vx::axes_text(info);
    if (axes != axes_of_rank(axes.size())) {
      vx::warn(warnings, vx::text(".npy names no axes, so ", axes, " will be read back as ",
                                  axes_of_rank(axes.size())));
    }
    storage::warn_of_lost_direction(".npy", info, warnings);
  }

  Writer(const vx_host* host, const vx::File& file, const vx_image_info& info)
      : file_(file.path(), storage::File::new_file), pixels_(host, info, storage::image_order) {
    file_.append(header_text(info));
    pixels_.store_in(file_, file_.size());
  }

  void write(const vx_region& region, const void* pixels) { pixels_.write(region, pixels); }
  void commit() { file_.close(); }

 private:
  storage::File file_;
  storage::PixelWriter pixels_;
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
