#include "plugin/manifest.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <map>
#include <sstream>

namespace voxloom::host {

bool Offer::has(std::string_view word) const {
  return std::ranges::find(words, word) != words.end();
}

std::optional<Manifest> read_manifest(const std::filesystem::path& library) {
  std::ifstream file(std::filesystem::path(library).replace_extension(".manifest"));
  std::string line;
  if (!std::getline(file, line) || line != "manifest 1") {
    return std::nullopt;
  }
  const std::map<std::string, Offer::Kind> kinds = {{"backend", Offer::Kind::backend},
                                                    {"operation", Offer::Kind::operation},
                                                    {"format", Offer::Kind::format},
                                                    {"threading", Offer::Kind::threading}};
  Manifest manifest;
  while (std::getline(file, line)) {
    std::istringstream stream(line);
    const Names words{std::istream_iterator<std::string>(stream), {}};
    if (words.size() < 2) {
      return std::nullopt;
    }
    if (words[0] == "plugin") {
      manifest.plugin = words[1];
    } else if (const auto kind = kinds.find(words[0]); kind != kinds.end()) {
      manifest.offers.push_back({kind->second, words[1], {words.begin() + 2, words.end()}});
    }
  }
  return manifest.plugin.empty() ? std::nullopt : std::optional(manifest);
}

Manifest manifest_of(const Descriptors& descriptors) {
  Manifest manifest{descriptors.name, {}};
  for (const vx_backend& backend : descriptors.backends) {
    const bool native = (backend.flags & VX_BACKEND_NATIVE) != 0;
    manifest.offers.push_back(
        {Offer::Kind::backend, backend.name, native ? Names{"native"} : Names{}});
  }
  for (const Operation& operation : descriptors.operations) {
    const bool internal = operation.has(VX_OPERATION_INTERNAL);
    manifest.offers.push_back(
        {Offer::Kind::operation, operation.name, internal ? Names{"internal"} : Names{}});
  }
  for (const vx_format& format : descriptors.formats) {
    manifest.offers.push_back({Offer::Kind::format, format.name, strings_of(format.extensions)});
  }
  for (const vx_threading& layer : descriptors.layers) {
    manifest.offers.push_back({Offer::Kind::threading, layer.name, {}});
  }
  return manifest;
}

}  // namespace voxloom::host
