// A file format: a line of text with the type, axes and shape, and then the pixels as they lie in
// memory. It reads and writes whole images; VX_FORMAT_READS_REGIONS would let tiles stream.
#include <filesystem>
#include <fstream>

#include <voxloom/sdk/format.hpp>
#include <voxloom/sdk/plugin.hpp>

namespace {

class Reader {
 public:
  Reader(const vx_host*, const vx::File& file, vx_image_info& info, const vx_sink*)
      : stream_(file.path(), std::ios::binary) {
    stream_ >> info.type >> info.axes;
    double bytes = static_cast<double>(vx::type_bytes(info.type));
    for (int64_t& length : info.shape) {
      stream_ >> length;
      bytes *= static_cast<double>(length);
    }
    if (stream_.get() != '\n' ||
        bytes != static_cast<double>(std::filesystem::file_size(file.path()) - stream_.tellg())) {
      throw vx::file_error("its header is damaged, or does not match its size");
    }
    bytes_ = static_cast<std::streamsize>(bytes);
  }

  void read(const vx_region&, void* pixels) {
    if (!stream_.seekg(-bytes_, std::ios::end).read(static_cast<char*>(pixels), bytes_)) {
      throw vx::file_error("it is cut short");
    }
  }

 private:
  std::ifstream stream_;
  std::streamsize bytes_ = 0;
};

class Writer {
 public:
  /// Throw vx::invalid here for an image that the format cannot hold.
  static void check(const vx::File&, const vx_image_info& info, const vx_sink* warnings) {
    if (info.unit != VX_UNIT_NONE) {
      vx::warn(warnings, "this format keeps no geometry");
    }
  }

  Writer(const vx_host*, const vx::File& file, const vx_image_info& info)
      : stream_(file.path(), std::ios::binary), bytes_(vx::byte_count(info)) {
    stream_ << info.type << ' ' << info.axes;
    for (const int64_t length : info.shape) {
      stream_ << ' ' << length;
    }
    stream_ << '\n';
  }

  void write(const vx_region&, const void* pixels) {
    stream_.write(static_cast<const char*>(pixels), bytes_);
  }

  void commit() {
    stream_.close();
    if (!stream_) {
      throw vx::file_error("the disk is full or has failed");
    }
  }

 private:
  std::ofstream stream_;
  std::streamsize bytes_;
};

}  // namespace

VX_PLUGIN("my_plugin", "0.1.0", plugin) {
  static constexpr std::array<const char*, 2> extensions = {".my_plugin", nullptr};
  vx_format format = vx::format("my_plugin", "Raw pixels after a line of text.", extensions.data());
  vx::set_reader<Reader>(format);
  vx::set_writer<Writer>(format);
  plugin.add(format);
}
