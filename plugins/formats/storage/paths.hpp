// The names of files.
#pragma once

#include <filesystem>

#include <strings.h>

#include <voxloom/sdk/file.hpp>

namespace storage {

/// The path of a file that `header` names, which must lie in the header's folder or below it.
inline std::filesystem::path companion_path(const std::filesystem::path& header,
                                            const std::filesystem::path& name) {
  const auto folder = std::filesystem::absolute(header).parent_path().lexically_normal();
  const auto within = (folder / name).lexically_normal().lexically_relative(folder);
  if (name.native().find('\0') != std::string::npos) {
    throw vx::file_error("its header is damaged: the name of a file holds a zero byte");
  }
  if (within.empty() || *within.begin() == "..") {
    throw vx::file_error("it names the file '" + name.string() +
                         "' outside its folder; put that beside it and give the name alone");
  }
  return header.parent_path() / within;
}

inline bool has_extension(const std::filesystem::path& path, const char* extension) {
  return strcasecmp(path.extension().c_str(), extension) == 0;
}

}  // namespace storage
