#include "device/program_cache.hpp"

#include <voxloom/sdk/abi_struct.hpp>

#include "device/signal_guard.hpp"
#include "files/entry_file.hpp"
#include "threads/exit_guard.hpp"

namespace voxloom::host {
namespace {

std::string key_of(const KernelSource& source) {
  std::string key = fmt::format("{} {} {} {} {}\n", source.name, source.group_size[0],
                                source.group_size[1], source.group_size[2], source.features);
  for (const Slot& slot : source.slots) {
    key += fmt::format("{} {} {} {}\n", slot.kind, slot.name, slot.type, slot.length);
  }
  return key + source.text;
}

}  // namespace

size_t ProgramCache::Hash::operator()(const KernelSource& source) const {
  // What the host writes comes first, and mostly tells kernels apart.
  return std::hash<std::string_view>()(std::string_view(source.text).substr(0, 2048)) ^
         source.text.size();
}

ProgramCache::~ProgramCache() {
  for (const auto& [key, entry] : entries_) {
    if (entry.program != nullptr) {
      device_.abi().destroy_program(entry.program);
    }
  }
}

vx_program* ProgramCache::get(const KernelSource& source) {
  std::unique_lock lock(mutex_);
  Entry& entry = entries_[source];
  lock.unlock();
  const std::lock_guard entry_lock(entry.mutex);
  if (entry.program == nullptr) {
    const vx_device_info& info = device_.info();
    entry.program =
        load_or_compile(source, fmt::format("{}\n{}\n{}\n{}\n{}", device_.abi().name, info.name,
                                            info.driver, source.library, key_of(source)));
  }
  return entry.program;
}

vx_program* ProgramCache::compile(const KernelSource& source, const std::string& cached) {
  std::vector<vx_slot> slots;
  slots.reserve(source.slots.size());
  for (const Slot& slot : source.slots) {
    slots.push_back({sizeof(vx_slot), slot.kind, slot.name.c_str(), slot.type, slot.length});
  }
  const auto list = vx::pointer_list(slots);
  auto abi = vx::sized<vx_program_source>();
  abi.features = source.features;
  abi.name = source.name.c_str();
  abi.library = source.library;
  abi.text = source.text.c_str();
  abi.slots = list.data();
  std::ranges::copy(source.group_size, abi.group_size);
  vx_program* program = nullptr;
  device_.call(device_.abi().compile, device_.handle(), &abi, bytes_of(cached), &program);
  return program;
}

vx_program* ProgramCache::load_or_compile(const KernelSource& source, const std::string& key) {
  const SignalGuard guard;
  const ExitGuard exit_guard;
  Services& services = device_.services();
  const std::string cached = folder_.empty() ? "" : read_entry(folder_, key);
  if (!cached.empty()) {
    try {
      return compile(source, cached);
    } catch (const Error& error) {
      services.log(VX_LOG_DEBUG, fmt::format("a cached kernel was rejected: {}", error.what()));
    }
  }
  services.log(VX_LOG_DEBUG, fmt::format("compiling {} for {}", source.name, device_.id()));
  vx_program* program = compile(source, "");
  if (!folder_.empty()) {
    save(program, key);
  }
  return program;
}

void ProgramCache::save(vx_program* program, const std::string& key) {
  try {
    BytesSink bytes;
    device_.call(device_.abi().save, program, bytes.abi());
    write_entry(folder_, key, bytes.take());
  } catch (...) {
    device_.services().warn(
        fmt::format("compiled kernels are not kept ({}); VOXLOOM_CACHE_DIR names another folder",
                    current_error().what()));
  }
}

}  // namespace voxloom::host
