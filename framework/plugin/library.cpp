#include "plugin/library.hpp"

#define BOOST_DLL_USE_STD_FS
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>

#include "plugin/elf_file.hpp"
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
