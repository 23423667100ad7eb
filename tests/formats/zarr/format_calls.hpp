// A format plugin called through the ABI, for the regions and writers that a test chooses.
#pragma once

#include <dlfcn.h>

#include <voxloom/abi.h>
#include <voxloom/sdk/image.hpp>

#include "../formats.hpp"

namespace formats {

/// Failures are thrown as std::runtime_error. Loops run backwards, on one thread.
class FormatCalls {
 public:
  using Writer = std::shared_ptr<vx_writer>;
  using Reader = std::shared_ptr<vx_reader>;

  explicit FormatCalls(const std::string& name) {
    host_.thread_count = [](void*) { return 1U; };
    host_.parallel_for = [](void*, int64_t count, vx_task task, void* data) {
      while (count-- > 0) {
        task(data, count, 0);
      }
    };
    sink_.self = &error_;
    sink_.error = [](void* self, const char* message, const char*) {
      *static_cast<std::string*>(self) = message;
    };
    sink_.warning = [](void*, const char*) {};
    const std::string file = VOXLOOM_BUILD_DIR "/lib/voxloom/format_" + name + ".so";
    void* entry = dlsym(dlopen(file.c_str(), RTLD_NOW), VX_PLUGIN_ENTRY_NAME);
    format_ = reinterpret_cast<vx_plugin_entry>(entry)(&host_, &sink_)->formats[0];
  }

  Writer create(const std::string& path, const vx_image_info& image,
                const std::vector<vx_option>& options) {
    const vx_file file = {sizeof(file), static_cast<uint32_t>(options.size()), path.c_str(),
                          options.data()};
    vx_writer* writer = nullptr;
    check(format_->create(&host_, &file, &image, &writer, &sink_));
    return {writer, format_->destroy};
  }
  void write(const Writer& writer, const vx_region& region, const std::string& pixels) {
    check(format_->write(writer.get(), &region, pixels.data(), &sink_));
  }
  void commit(const Writer& writer) { check(format_->commit(writer.get(), &sink_)); }

  /// Sets `info`.
  Reader open(const std::string& path) {
    const vx_file file = {sizeof(file), 0, path.c_str(), nullptr};
    vx_reader* reader = nullptr;
    info = vx::blank_info();
    check(format_->open(&host_, &file, &info, &reader, &sink_));
    return {reader, format_->close};
  }
  std::string read(const Reader& reader, const vx_region& region) {
    std::string pixels(vx::element_count(region) * vx::type_bytes(info.type), '?');
    check(format_->read(reader.get(), &region, pixels.data(), &sink_));
    return pixels;
  }
  /// The file names alone.
  std::vector<std::string> companions(const Reader& reader) {
    std::stringstream paths;
    const vx_bytes_sink list = {sizeof(list), &paths, [](void* self, const void* data, auto size) {
                                  *static_cast<std::stringstream*>(self)
                                      << std::string_view(static_cast<const char*>(data), size);
                                  return vx_status{VX_OK};
                                }};
    check(format_->list_companions(reader.get(), &list, &sink_));
    std::vector<std::string> names;
    for (std::string path; std::getline(paths, path, '\0');) {
      names.push_back(std::filesystem::path(path).filename());
    }
    return names;
  }

  vx_image_info info{};

 private:
  void check(vx_status status) const {
    if (status != VX_OK) {
      throw std::runtime_error(error_);
    }
  }

  vx_host host_ = vx::sized<vx_host>();
  vx_sink sink_ = vx::sized<vx_sink>();
  std::string error_;
  const vx_format* format_;
};

/// Boxes of `size` that cover the image once.
inline std::vector<vx_region> tiles_of(const vx_image_info& info,
                                       const std::array<int64_t, VX_AXIS_COUNT>& size) {
  std::vector<vx_region> tiles = {vx::whole(info)};
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    for (vx_region tile : std::exchange(tiles, {})) {
      for (; tile.start[axis] < info.shape[axis]; tile.start[axis] += size[axis]) {
        tile.extent[axis] = std::min(size[axis], info.shape[axis] - tile.start[axis]);
        tiles.push_back(tile);
      }
    }
  }
  return tiles;
}

inline std::string part_of(const void* pixels, const vx_image_info& info, const vx_region& part) {
  const vx::Runs runs(vx::whole(info), part);
  const int64_t size = vx::type_bytes(info.type);
  std::string bytes;
  for (int64_t run = 0; run < runs.count(); ++run) {
    bytes.append(static_cast<const char*>(pixels) + runs.start(run) * size, runs.length() * size);
  }
  return bytes;
}

}  // namespace formats
