#include "io/source_files.hpp"

#include "diagnostics/errors.hpp"
#include "io/file_name.hpp"

namespace voxloom::host {

namespace fs = std::filesystem;

std::string identity_of(const fs::path& path) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(FileName(path).path(), error), error);
  return (error ? path : resolved).string();
}

SourceFiles::SourceFiles(Unpacker& unpacker) {
  for (size_t left = unpacker.count(); left > 0; --left) {
    const std::string identity = unpacker.text();
    inputs_.emplace(identity, unpacker.text());
  }
}

void SourceFiles::pack(Packer& packer) const {
  packer.number(std::ssize(inputs_));
  for (const auto& [identity, input] : inputs_) {
    packer.text(identity).text(input.native());
  }
}

void SourceFiles::add(const fs::path& input, const Paths& companions) {
  inputs_.emplace(identity_of(input), input);
  for (const fs::path& companion : companions) {
    inputs_.emplace(identity_of(companion), input);
  }
}

void SourceFiles::refuse_overwriting(const fs::path& target) const {
  const std::string identity = identity_of(target);
  auto found = inputs_.find(identity);
  if (const auto inner = inputs_.lower_bound(identity + '/');
      inner != inputs_.end() && inner->first.starts_with(identity + '/')) {
    found = inner;
  }
  if (found != inputs_.end()) {
    fail(Kind::usage, "writing {} would overwrite a file of the input {}; choose another name",
         target.string(), found->second.string());
  }
}

}  // namespace voxloom::host
