// What users call a file: a path, and options for its format after a '#'.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include <voxloom/abi/format.h>

#include "diagnostics/wording.hpp"

namespace voxloom::host {

/// Where "#name=value,name=value" starts, or the text's length. Text that ends in an extension, as
/// "scan#t=1.tif" does, has no options.
size_t start_of_options(std::string_view text);

class FileName {
 public:
  explicit FileName(const std::filesystem::path& given);

  /// Without the options, and without the slash that may end a folder.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// The same options for another path.
  [[nodiscard]] FileName with_path(std::filesystem::path path) const;
  /// Removes an option and gives its value.
  std::optional<std::string> take(const std::string& name);
  /// Throws unless each option is among the format's `known`. `use` is "reading" or "writing".
  void check_options(const vx_format& format, const char* const* known, std::string_view use) const;

  /// Calls `function` with the name as the ABI passes it.
  template <class Function>
  auto pass_to(const Function& function) const {
    std::vector<vx_option> options;
    options.reserve(options_.size());
    for (const auto& [name, value] : options_) {
      options.push_back({name.c_str(), value.c_str()});
    }
    const vx_file file = {sizeof(vx_file), static_cast<uint32_t>(options.size()), path_.c_str(),
                          options.data()};
    return function(&file);
  }

 private:
  std::filesystem::path path_;
  std::map<std::string, std::string> options_;
};

}  // namespace voxloom::host
