#include "plugin/library.hpp"

#include <cstring>
#include <fstream>

#include <link.h>

#define BOOST_DLL_USE_STD_FS
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>

#include "plugin/isolation.hpp"
#include "plugin/sink.hpp"

namespace voxloom::host {
namespace {

/// The loader's own words, which Boost wraps in its function's name and a meaningless errno.
std::string loader_message(const std::string& wrapped, const std::filesystem::path& file) {
  const std::string_view marker = "dlerror system message: ";
  const size_t start = wrapped.find(marker);
  if (start == std::string::npos) {
    return wrapped;
  }
  std::string message = wrapped.substr(0, wrapped.rfind(')')).substr(start + marker.size());
  const std::string own_name = file.string() + ": ";
  return message.starts_with(own_name) ? message.substr(own_name.size()) : message;
}

/// What must be known of a library before it is loaded.
class ElfFile {
 public:
  /// The loader maps a library's segments unseen, and faults on one that lies past the file's end.
  explicit ElfFile(const std::filesystem::path& file) : stream_(file, std::ios::binary) {
    ElfW(Ehdr) header{};
    if (!read(header, 0) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.e_phentsize != sizeof(Segment)) {
      return;  // The loader says what is wrong with these.
    }
    const uint64_t size = std::filesystem::file_size(file);
    for (uint64_t index = 0; index < header.e_phnum; ++index) {
      Segment& segment = segments_.emplace_back();
      if (!read(segment, header.e_phoff + index * sizeof(segment)) ||
          segment.p_offset + segment.p_filesz > size) {
        fail(Kind::plugin, "it is cut short at {} bytes; copy it again", size);
      }
    }
  }

  std::vector<std::string> needed_libraries() {
    const auto dynamic = std::ranges::find(segments_, PT_DYNAMIC, &Segment::p_type);
    if (dynamic == segments_.end()) {
      return {};
    }
    uint64_t strings = 0;
    std::vector<uint64_t> offsets;
    ElfW(Dyn) entry{};
    for (uint64_t at = dynamic->p_offset; read(entry, at) && entry.d_tag != DT_NULL;
         at += sizeof(entry)) {
      if (entry.d_tag == DT_STRTAB) {
        strings = position_of(entry.d_un.d_ptr);
      } else if (entry.d_tag == DT_NEEDED) {
        offsets.push_back(entry.d_un.d_val);
      }
    }
    std::vector<std::string> names;
    for (const uint64_t offset : offsets) {
      std::getline(stream_.seekg(static_cast<std::streamoff>(strings + offset)),
                   names.emplace_back(), '\0');
    }
    return names;
  }

 private:
  using Segment = ElfW(Phdr);

  template <class Part>
  bool read(Part& part, uint64_t position) {
    stream_.seekg(static_cast<std::streamoff>(position))
        .read(reinterpret_cast<char*>(&part), sizeof(part));
    return !stream_.fail();
  }

  [[nodiscard]] uint64_t position_of(uint64_t address) const {
    for (const Segment& segment : segments_) {
      if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz) {
        return address - segment.p_vaddr + segment.p_offset;
      }
    }
    return 0;
  }

  std::ifstream stream_;
  std::vector<Segment> segments_;
};

}  // namespace

bool is_library(const std::filesystem::path& file) {
  return file.extension() == boost::dll::shared_library::suffix();
}

std::filesystem::path bundled_plugin_folder() {
  // A child would wait for ever for a static that a vanished thread was initialising.
  static ForkSafeMutex mutex;
  const std::lock_guard lock(mutex);
  static const auto folder =
      std::filesystem::absolute(boost::dll::this_line_location()).parent_path() / "voxloom";
  return folder;
}

Descriptors load_plugin(const std::filesystem::path& file, Services& services) {
  const bool isolated = prepare_isolation(ElfFile(file).needed_libraries());
  namespace mode = boost::dll::load_mode;
  auto library = std::make_unique<boost::dll::shared_library>();
  try {
    library->load(file, mode::rtld_now | mode::rtld_local |
                            (isolated ? mode::rtld_deepbind : mode::default_mode));
  } catch (const std::exception& error) {
    fail(Kind::plugin, "it cannot be loaded: {}", loader_message(error.what(), file));
  }
  if (!library->has(VX_PLUGIN_ENTRY_NAME)) {
    for (int major = 2; major < 10; ++major) {
      if (library->has(fmt::format("voxloom_plugin_v{}", major))) {
        fail(Kind::plugin, "it needs version {} of the plugin ABI; upgrade Voxloom", major);
      }
    }
    fail(Kind::plugin, "it does not export {}, so it is no Voxloom plugin", VX_PLUGIN_ENTRY_NAME);
  }
  const vx_plugin_entry entry =
      library->get<std::remove_pointer_t<vx_plugin_entry>>(VX_PLUGIN_ENTRY_NAME);
  // Drivers and thread-local objects keep code addresses that no one can call back.
  static auto* const kept = new std::vector<std::unique_ptr<boost::dll::shared_library>>();
  static ForkSafeMutex kept_mutex;
  {
    const std::lock_guard lock(kept_mutex);
    const auto same = [&](const auto& other) { return *other == *library; };
    if (std::none_of(kept->begin(), kept->end(), same)) {
      kept->push_back(std::move(library));
    }
  }
  Sink sink(services, "it declined to start");
  const vx_plugin* plugin = entry(services.abi(), sink.abi());
  if (plugin == nullptr) {
    throw Error(Kind::plugin, sink.message());
  }
  return read_descriptors(plugin);
}

}  // namespace voxloom::host
