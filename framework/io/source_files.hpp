// The files that a run reads, and so must not replace.
#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "files/packing.hpp"

namespace voxloom::host {

using Paths = std::vector<std::filesystem::path>;

/// One spelling for all the paths that lead to a file, through links too, whatever their options.
std::string identity_of(const std::filesystem::path& path);

class SourceFiles {
 public:
  SourceFiles() = default;
  explicit SourceFiles(Unpacker& unpacker);
  void pack(Packer& packer) const;

  /// `companions` are the other files that reading `input` takes.
  void add(const std::filesystem::path& input, const Paths& companions = {});
  /// Throws if writing `target` would replace one of the files.
  void refuse_overwriting(const std::filesystem::path& target) const;

 private:
  /// The input that needs each file, by the file's identity.
  std::map<std::string, std::filesystem::path> inputs_;
};

}  // namespace voxloom::host
