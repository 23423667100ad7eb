// What `plugin check` tries on each thing that a plugin offers.
#pragma once

#include "plugin/supervisor.hpp"

namespace cli {

/// Contexts that have the plugin, guard memory, and let no step fall back.
class Testbed {
 public:
  Testbed(voxloom::Options options, voxloom::Parameters given)
      : parameters(std::move(given)), options_(std::move(options)) {}

  const voxloom::Context& context(const std::string& device = "cpu", int64_t memory = 0) {
    voxloom::Options own = options_;
    own.device = device;
    own.memory = memory;
    own.fallback = false;
    own.guard_memory = true;
    return contexts_.try_emplace({device, memory}, own).first->second;
  }
  /// The ids of those that the user has named, or else of all.
  Words devices();

  /// From the command line, for each operation that has them.
  voxloom::Parameters parameters;

 private:
  voxloom::Options options_;
  std::map<std::pair<std::string, int64_t>, voxloom::Context> contexts_;
};

using Checks = std::vector<Check>;

void check_exports(const std::filesystem::path& file);
void add_operation_checks(Checks& checks, Testbed& testbed,
                          const voxloom::OperationInfo& operation);
/// Every operation on each of the backend's devices, against the CPU.
void add_backend_checks(Checks& checks, Testbed& testbed, const std::string& backend);
void add_format_checks(Checks& checks, Testbed& testbed, const voxloom::FormatInfo& format);

}  // namespace cli
