// What a plugin offers, known without loading it.
#pragma once

#include <filesystem>
#include <optional>

#include "plugin/descriptors.hpp"

namespace voxloom::host {

struct Offer {
  enum class Kind { backend, operation, format, threading };

  Kind kind;
  std::string name;
  /// "native" for such a backend, "internal" for such an operation, a format's extensions.
  Names words;

  [[nodiscard]] bool has(std::string_view word) const;
};

struct Manifest {
  std::string plugin;
  std::vector<Offer> offers;
};

/// Nothing if the library has no manifest that this host can read.
std::optional<Manifest> read_manifest(const std::filesystem::path& library);
Manifest manifest_of(const Descriptors& descriptors);

}  // namespace voxloom::host
