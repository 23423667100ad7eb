// Finds the DICOM files that hold images.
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

/// Never empty. The path is a file or a folder.
std::vector<Instance> find_images(const vx_host* host, const std::filesystem::path& path,
                                  const vx_sink* warnings);

/// The first few, with commas between them.
std::string listed(const std::vector<std::string>& names);

}  // namespace dicom
