#include "node.hpp"

#include "storage/file.hpp"

namespace zarr {
namespace {

namespace fs = std::filesystem;

/// Null if there is no such file.
Json read_json(const fs::path& path, std::vector<fs::path>& files) {
  if (!fs::is_regular_file(path)) {
    return {};
  }
  files.push_back(path);
  const std::string name = (path.parent_path().filename() / path.filename()).string();
  // Copying and printing JSON recurse, so its depth needs a limit.
  const auto limit_depth = [](int depth, Json::parse_event_t, Json&) { return depth < 64; };
  try {
    std::string text = storage::File(path, O_RDONLY).contents();
    // Python writes these words bare, which JSON does not allow.
    for (const std::string word : {"NaN", "Infinity", "-Infinity"}) {
      for (size_t at = 0; (at = text.find(word, at)) != std::string::npos; at += word.size()) {
        const size_t before = at > 0 ? text.find_last_not_of(" \t\r\n", at - 1) : std::string::npos;
        if (before != std::string::npos && before > 0 && text.compare(before - 1, 2, "\":") == 0) {
          text.replace(at, word.size(), '"' + word + '"');
        }
      }
    }
    return Json::parse(text, limit_depth);
  } catch (const Json::exception& error) {
    throw vx::file_error(vx::text(name, " is not valid JSON: ", error.what()));
  } catch (const vx::Error& error) {
    throw vx::file_error(vx::text(name, ": ", error.what()));
  }
}

}  // namespace

vx::Error unsupported(std::string_view what, const Json& value) {
  return vx::file_error(
      vx::text("its ", what, " ", value.dump(), " is not supported; convert it with zarr-python"));
}

const Json& member(const Json& object, const char* name) {
  static const Json null;
  return object.contains(name) ? object[name] : null;
}

Node::Node(fs::path path, std::vector<fs::path>& files) : folder(std::move(path)) {
  const Json json = read_json(folder / "zarr.json", files);
  version_3 = !json.is_null();
  if (version_3) {
    if (member(json, "zarr_format") != 3) {
      throw unsupported("Zarr version", member(json, "zarr_format"));
    }
    attributes = member(json, "attributes");
    array = member(json, "node_type") == "array" ? json : Json();
  } else {
    array = read_json(folder / ".zarray", files);
    attributes = read_json(folder / ".zattrs", files);
    read_json(folder / ".zgroup", files);
  }
}

}  // namespace zarr
