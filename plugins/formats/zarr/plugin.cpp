// OME-Zarr 0.4 and 0.5, and plain Zarr arrays.
#include <voxloom/abi/shared_format.h>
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
  [[nodiscard]] const PerAxis& chunk() const { return image_.array.chunk; }

 private:
  static constexpr int64_t cache_bytes = 32 << 20;

  Image image_;
  ArrayReader reader_;
};

constexpr vx_shared_format sharing = {
    .size = sizeof(vx_shared_format),
    .name = "zarr",
    .scratch_ending = ".zarr#levels=1",
    .reading_block =
        [](vx_reader* reader, int64_t* block) {
          std::ranges::copy(reinterpret_cast<Reader*>(reader)->chunk(), block);
        },
    .writing_block =
        [](const vx_file* file, const vx_image_info* info, int64_t* block, const vx_sink* sink) {
          return vx::guard(sink, [&] {
            const Plan plan(vx::File(*file), vx::widened(info));
            std::ranges::copy(plan.levels[0].array.chunk, block);
          });
        },
    .count_parts =
        [](const vx_file* file, const vx_image_info* info, uint32_t pass, int64_t* count,
           const vx_sink* sink) {
          return vx::guard(sink, [&] {
            *count = Writer::count_parts(Plan(vx::File(*file), vx::widened(info)), pass);
          });
        },
    .finish =
        [](vx_writer* writer, uint32_t pass, int64_t first, int64_t count, const vx_sink* sink) {
          return vx::guard(sink,
                           [&] { reinterpret_cast<Writer*>(writer)->finish(pass, first, count); });
        }};

void describe(vx::Plugin& plugin) {
  static constexpr auto extensions = std::to_array<const char*>({".zarr", ".ome.zarr", nullptr});
  static constexpr auto read_options = std::to_array<const char*>({"level", nullptr});
  static constexpr auto write_options = std::to_array<const char*>(
      {"version", "compression", "chunk", "levels", "downsample", nullptr});
  vx_format format =
      vx::format("zarr", "OME-Zarr 0.4 and 0.5, and plain Zarr arrays.", extensions.data());
  format.flags = VX_FORMAT_READS_REGIONS | VX_FORMAT_WRITES_REGIONS | VX_FORMAT_WRITES_FOLDER;
  format.read_options = read_options.data();
  format.write_options = write_options.data();
  format.probe_folder = [](const char* path) -> uint32_t { return has_metadata(path); };
  vx::set_reader<Reader>(format);
  vx::set_writer<Writer>(format);
  plugin.add(format);
}

}  // namespace
}  // namespace zarr

const vx_plugin* voxloom_plugin_v1(const vx_host*, const vx_sink* sink) {
  const vx_plugin* result = nullptr;
  vx::guard(sink, [&] {
    // The descriptors are never destroyed, because a static context may use them during exit.
    static const auto* described = new vx::Plugin("zarr", VOXLOOM_VERSION, zarr::describe);
    static const vx_plugin extended = [] {
      vx_plugin abi = *described->abi();
      abi.extension = [](const char* name) -> const void* {
        return std::string_view(name) == VX_EXTENSION_SHARED_FORMAT ? &zarr::sharing : nullptr;
      };
      return abi;
    }();
    result = &extended;
  });
  return result;
}
