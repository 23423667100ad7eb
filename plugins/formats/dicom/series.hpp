// The files of one series, out of a folder.
#pragma once

#include <filesystem>

#include <voxloom/sdk/file.hpp>

#include "header.hpp"

namespace dicom {

struct Instance {
  std::filesystem::path path;
  /// For messages: its path within the folder, or empty if it was opened alone.
  std::string name;
  Header header{};

  /// Names the file in a message about it.
  [[nodiscard]] std::string about(std::string_view message) const {
    return vx::text(name, name.empty() ? "" : ": ", message);
  }
};

/// With a preamble or without.
bool has_signature(std::string_view head);
bool holds_dicom(const std::filesystem::path& folder);

/// Never empty, and each has frames. The path is a file or a folder.
std::vector<Instance> open_series(const vx_host* host, const vx::File& file,
                                  const vx_sink* warnings);

/// The first few, with commas between them.
std::string listed(const std::vector<std::string>& names);

}  // namespace dicom
