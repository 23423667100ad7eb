// A plugin's descriptors, checked and copied to the sizes that this host knows.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <voxloom/abi/plugin.h>
#include <voxloom/abi/shared_format.h>
#include <voxloom/abi/threading.h>

#include "diagnostics/wording.hpp"

namespace voxloom::host {

struct Operation {
  vx_operation abi;
  /// The plugin's own descriptor, which steps point to.
  const vx_operation* original;
  std::string name;
  std::string plugin;
  std::vector<vx_port> inputs;
  std::vector<vx_port> outputs;
  std::vector<vx_parameter> parameters;

  [[nodiscard]] bool has(uint32_t flag) const { return (abi.flags & flag) != 0; }
  /// -1 if there is none.
  [[nodiscard]] int parameter_index(std::string_view parameter) const;
};

struct Descriptors {
  std::string name;
  std::string version;
  std::vector<vx_backend> backends;
  std::vector<Operation> operations;
  std::vector<vx_format> formats;
  /// One at most.
  std::vector<vx_threading> layers{};
  /// Of one of the formats.
  std::optional<vx_shared_format> sharing{};
};

/// Throws an error that says what is malformed.
Descriptors read_descriptors(const vx_plugin* plugin);

Names strings_of(const char* const* list);
inline std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }
bool is_identifier(std::string_view name);
const char* value_kind_name(uint32_t kind);

}  // namespace voxloom::host
