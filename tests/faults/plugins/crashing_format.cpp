// The format ".trap": a line "VALUE [PLACE HOW]" stands for 4 x 4 voxels of that value, and says
// where and how decoding them crashes. Each reading of voxels adds a byte to FILE.readings.
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>

#include <unistd.h>

#include <voxloom/sdk/format.hpp>
#include <voxloom/sdk/plugin.hpp>

namespace {

constexpr int side = 4;

// The sanitizers would report these faults before they happen.
__attribute__((no_sanitize("address", "undefined", "thread"))) void write_nowhere() {
  volatile int* volatile nowhere = nullptr;
  *nowhere = 1;  // NOLINT(clang-analyzer-core.NullDereference)
}

int recurse(int depth) {
  volatile char frame[1024] = {};  // NOLINT(modernize-avoid-c-arrays)
  return depth < 0 ? 0 : recurse(depth + 1) + frame[depth % 1024];
}

void crash(const std::string& how, const std::string& path) {
  if (how == "segv" || (how == "once" && std::filesystem::create_directory(path + ".crashed"))) {
    write_nowhere();
  } else if (how == "abort") {
    std::abort();
  } else if (how == "stack") {
    recurse(0);
  } else if (how == "exit") {
    _exit(0);
  }
}

class Reader {
 public:
  Reader(const vx_host*, const vx::File& file, vx_image_info& info, const vx_sink*)
      : path_(file.path()) {
    std::ifstream(path_) >> value_ >> place_ >> how_;
    crash(place_ == "header" ? how_ : "", path_);
    info.type = VX_UINT8;
    info.axes = vx::axis_bit(VX_X) | vx::axis_bit(VX_Y);
    info.shape[VX_X] = side;
    info.shape[VX_Y] = side;
  }

  void read(const vx_region& region, void* pixels) {
    std::ofstream(path_ + ".readings", std::ios::app) << '.';
    crash(place_ == "voxels" ? how_ : "", path_);
    std::memset(pixels, value_, vx::element_count(region));
  }

 private:
  std::string path_;
  int value_ = 0;
  std::string place_;
  std::string how_;
};

/// It crashes on the value 13, with half a file written.
class Writer {
 public:
  static void check(const vx::File&, const vx_image_info&, const vx_sink*) {}

  Writer(const vx_host*, const vx::File& file, const vx_image_info&) : stream_(file.path()) {}

  void write(const vx_region&, const void* pixels) {
    const int value = *static_cast<const uint8_t*>(pixels);
    stream_ << value << std::flush;
    crash(value == 13 ? "segv" : "", "");
  }

  void commit() { stream_ << '\n' << std::flush; }

 private:
  std::ofstream stream_;
};

}  // namespace

VX_PLUGIN("crashing", "1", plugin) {
  static constexpr std::array<const char*, 2> extensions = {".trap", nullptr};
  vx_format format = vx::format("trap", "Crashes when its file says so.", extensions.data());
  vx::set_reader<Reader>(format);
  vx::set_writer<Writer>(format);
  plugin.add(format);
}
