// Descriptions of operations, formats and plugins.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace voxloom {

struct PortInfo {
  std::string name;
  std::string kind;  ///< "image", "table" or "scalar"
  std::string help;
  bool optional = false;
};

struct ParameterInfo {
  std::string name;
  std::string type;  ///< "number", "length", "choice" and so on
  std::string help;
  std::string unit;
  std::optional<std::string> default_value;
  bool required = false;
  std::vector<std::string> choices;
  std::optional<double> minimum;
  std::optional<double> maximum;
};

struct OperationInfo {
  std::string name;
  std::string plugin;
  std::string summary;
  std::string help;
  std::vector<PortInfo> inputs;
  std::vector<PortInfo> outputs;
  std::vector<ParameterInfo> parameters;
};

struct FormatInfo {
  std::string name;
  std::string summary;
  std::vector<std::string> extensions;
  bool reads_images = false;
  bool writes_images = false;
  bool writes_tables = false;
  /// Whether pixels may change when they are written.
  bool lossy = false;
  std::vector<std::string> read_options;
  std::vector<std::string> write_options;
};

struct PluginInfo {
  std::filesystem::path file;
  std::string name;
  std::string version;
  std::vector<std::string> backends;
  std::vector<std::string> operations;
  std::vector<std::string> formats;
  /// Why the plugin was skipped; empty if it was not.
  std::string rejection;
};

}  // namespace voxloom
