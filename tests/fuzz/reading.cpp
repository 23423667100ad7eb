#include "reading.hpp"

#include <iostream>
#include <sstream>

#include <dlfcn.h>

#include <voxloom/sdk/image.hpp>

#include "image/info.hpp"
#include "io/file_name.hpp"
#include "plugin/sink.hpp"

namespace fuzz {
namespace {

namespace fs = std::filesystem;
using namespace voxloom::host;

/// Takes what C and C++ streams print while it lives. The sanitizers do not use those.
class Silence {
 public:
  Silence() = default;
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;
  ~Silence() {
    std::cout.rdbuf(output_buffer_);
    std::cerr.rdbuf(error_buffer_);
    stdout = output_;
    stderr = errors_;
    std::fclose(memory_);
    printed_ << bytes_;
    std::free(bytes_);
    require(printed_.view().empty(), "nothing is printed, but: " + printed_.str());
  }

 private:
  std::ostringstream printed_;
  std::streambuf* output_buffer_ = std::cout.rdbuf(printed_.rdbuf());
  std::streambuf* error_buffer_ = std::cerr.rdbuf(printed_.rdbuf());
  char* bytes_ = nullptr;
  size_t size_ = 0;
  FILE* memory_ = open_memstream(&bytes_, &size_);
  FILE* output_ = std::exchange(stdout, memory_);
  FILE* errors_ = std::exchange(stderr, memory_);
};

void call(const std::function<vx_status(const vx_sink*)>& function) {
  Sink sink(*services(), "the file");
  const vx_status status = function(sink.abi());
  if (status != VX_OK) {
    const bool refused = status == VX_ERROR_FILE || status == VX_ERROR_INVALID;
    fail(refused ? Kind::file : Kind::internal, "{}", sink.message());
  }
}

void check_companions(const vx_format& format, vx_reader* reader) {
  BytesSink paths;
  call([&](const vx_sink* sink) { return format.list_companions(reader, paths.abi(), sink); });
  std::istringstream stream(paths.take());
  for (std::string path; std::getline(stream, path, '\0');) {
    const fs::path within = fs::path(path).lexically_normal().lexically_relative(folder());
    require(!within.empty() && *within.begin() != "..", path + " lies in the folder");
  }
}

void check_pixels(const vx_format& format, vx_reader* reader, const vx_image_info& info) {
  constexpr int64_t most_bytes = 1 << 18;
  const int64_t bytes = vx::type_bytes(info.type);
  const auto read = [&](const vx_region& region, char filler) {
    std::string pixels(vx::element_count(region) * bytes, filler);
    call([&](const vx_sink* sink) { return format.read(reader, &region, pixels.data(), sink); });
    return pixels;
  };
  vx_region corner{};
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    corner.extent[axis] = std::min<int64_t>(vx::divide_up(info.shape[axis], 2), 3);
    corner.start[axis] = info.shape[axis] - corner.extent[axis];
  }
  const bool is_small = vx::byte_count(info) <= most_bytes;
  const std::string all = is_small ? read(vx::whole(info), 'a') : "";
  if ((format.flags & VX_FORMAT_READS_REGIONS) == 0) {
    return;
  }
  const std::string part = read(corner, 'b');
  const vx::Runs runs(vx::whole(info), corner);
  const int64_t length = runs.length() * bytes;
  for (int64_t run = 0; is_small && run < runs.count(); ++run) {
    require(all.compare(runs.start(run) * bytes, length, part, run * length, length) == 0,
            "a part has the pixels of the whole");
  }
}

}  // namespace

Formats formats_of(vx_plugin_entry entry) {
  Sink sink(*services(), "the plugin");
  Formats formats;
  for (const auto* list = entry(services()->abi(), sink.abi())->formats; *list != nullptr; ++list) {
    formats.push_back(*list);
  }
  return formats;
}

Formats load_formats(const std::vector<std::string>& plugins) {
  Formats all;
  for (const std::string& name : plugins) {
    void* library = dlopen(fmt::format("{}/format_{}.so", FORMATS_FOLDER, name).c_str(), RTLD_NOW);
    require(library != nullptr, "the plugin " + name + " loads");
    const auto entry = reinterpret_cast<vx_plugin_entry>(dlsym(library, VX_PLUGIN_ENTRY_NAME));
    std::ranges::copy(formats_of(entry), std::back_inserter(all));
  }
  return all;
}

void try_reading(const vx_format& format, const std::string& name) {
  const Silence silence;
  accepts([&] {
    const FileName file(folder() / name);
    file.check_options(format, format.read_options, "reading");
    vx_image_info info = vx::blank_info();
    vx_reader* reader = nullptr;
    call([&](const vx_sink* sink) {
      return file.pass_to([&](const vx_file* abi) {
        return format.open(services()->abi(), abi, &info, &reader, sink);
      });
    });
    const std::shared_ptr<vx_reader> closing(reader, format.close);
    if (format.list_companions != nullptr) {
      check_companions(format, reader);
    }
    if (fault_in(info).empty()) {
      check_pixels(format, reader, info);
    }
  });
}

void try_files(const Formats& formats, std::string_view input) {
  const std::vector<Part> parts = parts_of(input);
  if (parts.empty() || parts[0].name.find('/') != std::string::npos) {
    return;
  }
  write_parts({parts.begin() + 1, parts.end()});
  const std::string& name = parts[0].name;
  for (const vx_format* format : formats) {
    const auto ends = [&](const std::string& extension) {
      return name.substr(0, start_of_options(name)).ends_with(extension);
    };
    if (format->probe != nullptr) {
      format->probe({parts.back().bytes.data(), parts.back().bytes.size()});
    }
    if (std::ranges::any_of(strings_of(format->extensions), ends)) {
      try_reading(*format, name);
    }
  }
}

}  // namespace fuzz
