// The metadata of a group or an array, in Zarr v2 or v3.
#pragma once

#include <nlohmann/json.hpp>

#include <voxloom/sdk/error.hpp>

#include "array.hpp"

namespace zarr {

using Json = nlohmann::json;

struct Node {
  /// Adds the files that it reads to `files`.
  Node(std::filesystem::path path, std::vector<std::filesystem::path>& files);

  std::filesystem::path folder;
  bool version_3 = false;
  /// Null for a group.
  Json array;
  Json attributes;
};

vx::Error unsupported(std::string_view what, const Json& value);

/// Null if there is none.
const Json& member(const Json& object, const char* name);

/// `axes` has the image's axis for each dimension.
Array array_of(const Node& node, const std::vector<int>& axes);

}  // namespace zarr
