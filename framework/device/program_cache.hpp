// A device's compiled kernels, kept in memory and on disk.
#pragma once

#include <array>
#include <unordered_map>

#include "device/device.hpp"

namespace voxloom::host {

struct Slot {
  uint32_t kind;
  std::string name;
  vx_type type;
  uint32_t length = 0;

  bool operator==(const Slot&) const = default;
};

/// The fields of vx_program_source.
struct KernelSource {
  std::string name;
  const char* library = "";
  std::string text{};
  std::vector<Slot> slots{};
  std::array<uint32_t, 3> group_size{};
  uint32_t features = 0;

  bool operator==(const KernelSource&) const = default;
};

/// Any thread may use it, and one that compiles holds up only those that want the same kernel.
class ProgramCache {
 public:
  /// An empty `folder` keeps nothing on disk.
  ProgramCache(Device& device, std::filesystem::path folder)
      : device_(device), folder_(std::move(folder)) {}
  ProgramCache(const ProgramCache&) = delete;
  ProgramCache& operator=(const ProgramCache&) = delete;
  ~ProgramCache();

  vx_program* get(const KernelSource& source);

 private:
  struct Entry {
    std::mutex mutex;
    vx_program* program = nullptr;
  };

  struct Hash {
    size_t operator()(const KernelSource& source) const;
  };

  vx_program* compile(const KernelSource& source, const std::string& cached);
  vx_program* load_or_compile(const KernelSource& source, const std::string& key);
  void save(vx_program* program, const std::string& key);

  Device& device_;
  std::filesystem::path folder_;
  std::mutex mutex_;
  std::unordered_map<KernelSource, Entry, Hash> entries_;
};

}  // namespace voxloom::host
