#include "node.hpp"

#include "storage/file.hpp"

namespace zarr {
namespace {

namespace fs = std::filesystem;

/// Python writes NaN and Infinity bare, which JSON does not allow. And copying and printing JSON
/// recurse, so its depth needs a limit.
std::string prepared(std::string_view text) {
  constexpr int most_levels = 64;
  constexpr std::array<std::string_view, 3> words = {"NaN", "Infinity", "-Infinity"};
  std::string result;
  int depth = 0;
  bool quoted = false;
  while (!text.empty()) {
    const char letter = text[0];
    const auto* word = std::ranges::find_if(words, [&](auto one) { return text.starts_with(one); });
    const bool is_bare = !quoted && word != words.end();
    const std::string_view taken = is_bare ? *word : text.substr(0, letter == '\\' ? 2 : 1);
    result.append(is_bare ? 1 : 0, '"').append(taken).append(is_bare ? 1 : 0, '"');
    text.remove_prefix(taken.size());
    quoted = quoted != (letter == '"');
    depth += !quoted && (letter == '[' || letter == '{') ? 1 : 0;
    depth -= !quoted && (letter == ']' || letter == '}') ? 1 : 0;
    if (depth > most_levels) {
      throw vx::file_error(vx::text("its values are nested more than ", most_levels, " deep"));
    }
  }
  return result;
}

/// Null if there is no such file.
Json read_json(const fs::path& path, std::vector<fs::path>& files) {
  if (!fs::is_regular_file(path)) {
    return {};
  }
  files.push_back(path);
  const std::string name = (path.parent_path().filename() / path.filename()).string();
  try {
    return Json::parse(prepared(storage::File(path, O_RDONLY).description()));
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
