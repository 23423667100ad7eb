// Settings from the environment, the project's file and the user's, in that order.
#pragma once

#include <filesystem>

#include "yaml/node.hpp"

namespace voxloom::host {

class SettingSources {
 public:
  /// Without a folder, no project's file is read.
  explicit SettingSources(const std::filesystem::path& project_folder);

  /// A scalar, empty if nothing sets the key. Its variable is VOXLOOM_ and the key in upper case.
  [[nodiscard]] Node find(const std::string& key) const;
  /// Relative to the file that sets it.
  [[nodiscard]] std::filesystem::path folder(const std::string& key) const;
  /// The variable's name, the file's path, or "default".
  [[nodiscard]] std::string origin(const std::string& key) const;
  /// Those of the variable, and then those of the user's file, each with its origin.
  [[nodiscard]] std::vector<std::pair<std::filesystem::path, std::string>> plugin_folders() const;

 private:
  Node project_;
  Node user_;
};

/// voxloom/ in the XDG folder that `variable` names, or else in `usual` under the user's home.
std::filesystem::path user_folder(const char* variable, const char* usual);

}  // namespace voxloom::host
