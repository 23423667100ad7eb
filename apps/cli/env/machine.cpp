// What the operating system tells without a driver.
#include <fstream>

#include <gnu/libc-version.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "env/sections.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

/// From the file's first line that starts with `key`, what follows the separator.
std::string entry_in(const fs::path& file, std::string_view key, char separator) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(key)) {
      const size_t start = line.find_first_not_of(" \t\"", line.find(separator) + 1);
      return start == std::string::npos
                 ? ""
                 : line.substr(start, line.find_last_not_of('"') + 1 - start);
    }
  }
  return "";
}

/// The process's control group and those above it, in either version's tree.
Paths control_groups(const std::string& controller) {
  Paths folders;
  std::ifstream lines("/proc/self/cgroup");
  for (std::string line; std::getline(lines, line);) {
    const size_t first = line.find(':');
    const size_t second = line.find(':', first + 1);
    const std::string controllers = line.substr(first + 1, second - first - 1);
    if (!controllers.empty() &&
        fmt::format(",{},", controllers).find("," + controller + ",") == std::string::npos) {
      continue;
    }
    const fs::path root = fs::path("/sys/fs/cgroup") / (controllers.empty() ? "" : controller);
    fs::path group = fs::path(line.substr(second + 1)).relative_path();
    for (; !group.empty(); group = group.parent_path()) {
      folders.push_back(root / group);
    }
    folders.push_back(root);
  }
  return folders;
}

Json container_memory() {
  constexpr int64_t unlimited = int64_t{1} << 62;
  int64_t least = unlimited;
  for (const fs::path& group : control_groups("memory")) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      if (int64_t limit = 0; std::ifstream(group / name) >> limit) {
        least = std::min(least, limit);
      }
    }
  }
  return least == unlimited ? Json() : Json(least);
}

Json container_processors() {
  Json least;
  for (const fs::path& group : control_groups("cpu")) {
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
      std::ifstream(group / "cpu.cfs_quota_us") >> quota;
      std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0 && (least.is_null() || quota / period < least.get<double>())) {
      least = quota / period;
    }
  }
  return least;
}

Json resource_limit(int resource) {
  rlimit limit{};
  const bool limited = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  return limited ? Json(limit.rlim_cur) : Json();
}

}  // namespace

Json system_section() {
  utsname system{};
  uname(&system);
  return {{"os", entry_in("/etc/os-release", "PRETTY_NAME", '=')},
          {"kernel", fmt::format("{} {} {}", +system.sysname, +system.release, +system.machine)},
          {"libc", fmt::format("glibc {}", gnu_get_libc_version())},
          {"cpu", entry_in("/proc/cpuinfo", "model name", ':')},
          {"processors", sysconf(_SC_NPROCESSORS_ONLN)}};
}

Json limits_section() {
  cpu_set_t usable{};
  const bool known = sched_getaffinity(0, sizeof(usable), &usable) == 0;
  const std::string available = entry_in("/proc/meminfo", "MemAvailable", ':');
  return {{"physical_memory", sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)},
          {"available_memory", available.empty() ? Json() : Json(1024 * std::stoll(available))},
          {"container_memory", container_memory()},
          {"address_space_size", resource_limit(RLIMIT_AS)},
          {"usable_processors", known ? Json(CPU_COUNT(&usable)) : Json()},
          {"container_processors", container_processors()},
          {"open_files", resource_limit(RLIMIT_NOFILE)}};
}

Json variables_section() {
  Json variables = Json::object();
  for (const char* name : {"VOXLOOM_CACHE_DIR",
                           "VOXLOOM_DEVICE",
                           "VOXLOOM_LOG",
                           "VOXLOOM_MASK_FEATURES",
                           "VOXLOOM_MEMORY",
                           "VOXLOOM_NVRTC",
                           "VOXLOOM_PLUGIN_PATH",
                           "VOXLOOM_SCRATCH_DIR",
                           "VOXLOOM_THREADING",
                           "VOXLOOM_THREADS",
                           "CUDA_HOME",
                           "CUDA_PATH",
                           "OCL_ICD_FILENAMES",
                           "OCL_ICD_VENDORS",
                           "CUDA_VISIBLE_DEVICES",
                           "VK_DRIVER_FILES",
                           "VK_ICD_FILENAMES",
                           "OMP_THREAD_LIMIT",
                           "VK_INSTANCE_LAYERS",
                           "ITK_AUTOLOAD_PATH",
                           "LD_LIBRARY_PATH",
                           "LD_PRELOAD"}) {
    if (const char* value = std::getenv(name)) {
      variables[name] = value;
    }
  }
  return variables;
}

Json cache_section(const fs::path& folder) {
  if (folder.empty()) {
    return {{"folder", nullptr}};
  }
  int64_t files = 0;
  uintmax_t bytes = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code gone;
    if (const uintmax_t size = entry->file_size(gone); !gone) {
      ++files;
      bytes += size;
    }
  }
  fs::path existing = fs::absolute(folder, error);
  while (!fs::exists(existing, error) && existing.has_relative_path()) {
    existing = existing.parent_path();
  }
  return {{"folder", folder.string()},
          {"writable", fs::is_directory(existing, error) && access(existing.c_str(), W_OK) == 0},
          {"files", files},
          {"size", bytes}};
}

}  // namespace cli
