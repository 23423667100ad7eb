#include "machine.hpp"

#include <filesystem>
#include <fstream>
#include <map>

#include <hwy/targets.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "primitives.hpp"

namespace cpu {
namespace {

namespace fs = std::filesystem;

std::string first_line(const fs::path& file) {
  std::string line;
  std::getline(std::ifstream(file), line);
  return line;
}

/// The first processor's entries in /proc/cpuinfo.
std::map<std::string, std::string> processor_facts() {
  std::map<std::string, std::string> facts;
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line) && !line.empty();) {
    if (const size_t colon = line.find(": "); colon != std::string::npos) {
      facts[line.substr(0, line.find_last_not_of(" \t", colon - 1) + 1)] = line.substr(colon + 2);
    }
  }
  return facts;
}

/// The least limit from the process's own control group up to the root, and that of `ulimit -v`.
uint64_t usable_memory() {
  auto least = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  // Libraries, stacks and the allocator's reserves take address space too.
  if (rlimit space{}; getrlimit(RLIMIT_AS, &space) == 0) {
    least = std::min<uint64_t>(least, space.rlim_cur / 2);
  }
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) {
      continue;
    }
    const fs::path root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (fs::path group = line.substr(line.rfind(':') + 1);; group = group.parent_path()) {
      uint64_t limit = 0;
      if (std::ifstream(root / group.relative_path() /
                        (unified ? "memory.max" : "memory.limit_in_bytes")) >>
          limit) {
        least = std::min(least, limit);
      }
      if (!group.has_relative_path()) {
        break;
      }
    }
  }
  return least;
}

}  // namespace

Machine this_machine() {
  auto facts = processor_facts();
  utsname system{};
  uname(&system);
  const std::string& model = facts["model name"];
  return {model.empty() ? std::string(system.machine) + " processor" : model, facts["vendor_id"],
          hwy::TargetName(vector_target()), usable_memory()};
}

void report_properties(const Machine& machine, uint32_t threads, const vx_property_sink* sink) {
  const auto add = [&](const char* section, const std::string& name, const std::string& value) {
    sink->add(sink->self, section, name.c_str(), value.c_str());
  };
  add("Backend", "vector instructions", machine.target);
  add("Backend", "threads", std::to_string(threads));
  add("Backend", "usable memory", std::to_string(machine.memory));
  add("Backend", "transparent huge pages",
      first_line("/sys/kernel/mm/transparent_hugepage/enabled"));
  for (const auto& [name, value] : processor_facts()) {
    add("Processor", name, value);
  }
  for (int index = 0;; ++index) {
    const fs::path cache = "/sys/devices/system/cpu/cpu0/cache/index" + std::to_string(index);
    const std::string level = first_line(cache / "level");
    if (level.empty()) {
      break;
    }
    add("Caches", "L" + level + " " + first_line(cache / "type"), first_line(cache / "size"));
  }
}

}  // namespace cpu
