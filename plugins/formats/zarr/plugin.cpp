// OME-Zarr 0.4 and 0.5, and plain Zarr arrays.
#include <voxloom/sdk/format.hpp>
#include <voxloom/sdk/plugin.hpp>

#include "array_reader.hpp"
#include "image.hpp"
#include "writer.hpp"

namespace zarr {
namespace {

class Reader {
 public:
  Reader(const vx_host* host, const vx::File& file, vx_image_info& info, const vx_sink* warnings)
      : image_(open_image(file.path(), file.integer("level", 0, 999).value_or(0), info, warnings)),
        reader_(host, image_.array, cache_bytes) {}

  void read(const vx_region& region, void* pixels) { reader_.read(region, pixels); }
  [[nodiscard]] std::vector<std::filesystem::path> companions() const {
    return image_.metadata_files;
  }

 private:
  static constexpr int64_t cache_bytes = 32 << 20;

  Image image_;
  ArrayReader reader_;
};

}  // namespace
}  // namespace zarr

VX_PLUGIN("zarr", VOXLOOM_VERSION, plugin) {
  static constexpr auto extensions = std::to_array<const char*>({".zarr", ".ome.zarr", nullptr});
  static constexpr auto read_options = std::to_array<const char*>({"level", nullptr});
  static constexpr auto write_options = std::to_array<const char*>(
      {"version", "compression", "chunk", "levels", "downsample", nullptr});
  vx_format format =
      vx::format("zarr", "OME-Zarr 0.4 and 0.5, and plain Zarr arrays.", extensions.data());
  format.flags = VX_FORMAT_READS_REGIONS | VX_FORMAT_WRITES_REGIONS | VX_FORMAT_WRITES_FOLDER;
  format.read_options = read_options.data();
  format.write_options = write_options.data();
  format.probe_folder = [](const char* path) -> uint32_t { return zarr::has_metadata(path); };
  vx::set_reader<zarr::Reader>(format);
  vx::set_writer<zarr::Writer>(format);
  plugin.add(format);
}
