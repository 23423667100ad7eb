#include "image.hpp"

#include <set>

#include <voxloom/sdk/file.hpp>

#include "calibration.hpp"

namespace zarr {
namespace {

namespace fs = std::filesystem;
using Files = std::vector<fs::path>;

/// Version 0.5 keeps its attributes under "ome".
const Json& ome(const Node& node, const char* name) {
  return member(node.attributes.contains("ome") ? node.attributes["ome"] : node.attributes, name);
}

Node child(const Node& parent, const Json& name, Files& files) {
  const fs::path path = name.get<std::string>();
  if (path.is_absolute() || path.native().find('\0') != std::string::npos ||
      std::ranges::count(path, fs::path("..")) > 0) {
    throw vx::file_error(vx::text("its metadata names ", name.dump(), ", outside its folder"));
  }
  if (!has_metadata(parent.folder / path)) {
    throw vx::file_error(vx::text("its metadata names ", name.dump(), ", which is missing"));
  }
  return {parent.folder / path, files};
}

/// Adds the folders of the images at or below a node. A plate may lack wells that it lists.
void find_images(const Node& node, int depth, std::set<fs::path>& seen, Files& images,
                 Files& files) {
  constexpr int deepest = 6;
  // Links may lead in circles.
  if (!seen.insert(fs::canonical(node.folder)).second) {
    return;
  }
  if (!node.array.is_null() || !ome(node, "multiscales").empty()) {
    images.push_back(node.folder);
    return;
  }
  // By length first, which puts numbers in order.
  std::set<std::pair<size_t, std::string>> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(node.folder)) {
    const std::string name = entry.path().filename().string();
    const bool row_of_plate = !ome(node, "plate").is_null() && entry.is_directory();
    if (depth < deepest && (has_metadata(entry.path()) || row_of_plate)) {
      names.emplace(name.size(), name);
    }
  }
  for (const auto& [length, name] : names) {
    find_images(Node(node.folder / name, files), depth + 1, seen, images, files);
  }
}

Node only_image(const fs::path& folder, Files& files) {
  constexpr size_t most_listed = 24;
  Files images;
  std::set<fs::path> seen;
  find_images(Node(folder, files), 0, seen, images, files);
  if (images.empty()) {
    throw vx::file_error("it is a Zarr group that holds no image");
  }
  if (images.size() > 1) {
    std::string list;
    for (size_t index = 0; index < std::min(images.size(), most_listed); ++index) {
      list += "\n  " + images[index].string();
    }
    if (images.size() > most_listed) {
      list += vx::text("\n  and ", images.size() - most_listed, " more");
    }
    throw vx::file_error(vx::text("it holds ", images.size(), " images; name one of them:", list));
  }
  return {images[0], files};
}

/// The axis that a dimension's name or type stands for, or -1.
int axis_stated(const Json& dimension) {
  const Json& name = dimension.is_object() ? member(dimension, "name") : dimension;
  const std::string text = name.is_string() ? name.get<std::string>() : "";
  const Json& type = member(dimension, "type");
  if (type == "time" || text == "time") {
    return VX_T;
  }
  if (type == "channel" || text == "channel") {
    return VX_C;
  }
  const size_t axis =
      text.size() == 1 ? std::string_view("xyzctXYZCT").find(text[0]) : std::string::npos;
  return axis == std::string::npos ? -1 : static_cast<int>(axis % VX_AXIS_COUNT);
}

/// Dimensions that say nothing take the axes that are left, x last. A type of its own means c.
std::vector<int> axes_of(const Json& dimensions, size_t rank) {
  if (rank < 1 || rank > VX_AXIS_COUNT) {
    throw vx::file_error(vx::text("it has ", rank, " dimensions, and an image has 1 to 5"));
  }
  if (!dimensions.is_null() && dimensions.size() != rank) {
    throw vx::file_error(
        vx::text("its metadata names ", dimensions.size(), " axes for ", rank, " dimensions"));
  }
  std::vector<int> axes(rank, -1);
  const auto is_free = [&](int axis) { return std::ranges::count(axes, axis) == 0; };
  for (size_t index = 0; index < dimensions.size(); ++index) {
    const int axis = axis_stated(dimensions.at(index));
    if (axis >= 0 && !is_free(axis)) {
      throw vx::file_error(vx::text("its metadata has two ", vx::axis_letters[axis], " axes"));
    }
    axes[index] = axis;
  }
  for (size_t index = rank; index-- > 0;) {
    const bool own_type = !dimensions.is_null() && dimensions[index].is_object() &&
                          member(dimensions[index], "type") != "space";
    for (int axis = own_type ? VX_C : VX_X; axes[index] < 0; axis = (axis + 1) % VX_AXIS_COUNT) {
      axes[index] = is_free(axis) ? axis : -1;
    }
  }
  return axes;
}

void describe(const Array& array, vx_image_info& info) {
  info.type = array.type;
  for (const int axis : array.axes) {
    vx::set_axis(info, axis, array.shape[axis]);
  }
  if (vx::has_axis(info, VX_Z)) {
    vx::set_axis(info, VX_Y, array.shape[VX_Y]);
  }
}

void require_level(int64_t level, size_t count) {
  if (std::cmp_greater_equal(level, count)) {
    throw vx::file_error(vx::text("it has no level ", level, "; it has ", count,
                                  count == 1 ? " level" : " levels", ", counted from 0"));
  }
}

Array open_plain(const Node& node, vx_image_info& info) {
  const Json& names = node.version_3 ? member(node.array, "dimension_names")
                                     : member(node.attributes, "_ARRAY_DIMENSIONS");
  Array array = array_of(node, axes_of(names, node.array.at("shape").size()));
  describe(array, info);
  return array;
}

Array open_level(const Node& group, int64_t level, Files& files, vx_image_info& info,
                 const vx_sink* warnings) {
  const Json& multiscale = ome(group, "multiscales").at(0);
  if (multiscale.contains("coordinateSystems")) {
    throw vx::file_error(vx::text("its OME-Zarr version ", ome(group, "version").dump(),
                                  " is newer than 0.5; name a level's folder to read its pixels"));
  }
  require_level(level, multiscale.at("datasets").size());
  const Json& dataset = multiscale["datasets"].at(level);
  const Node node = child(group, dataset.at("path"), files);
  if (node.array.is_null()) {
    throw vx::file_error(vx::text("its level ", dataset["path"].dump(), " is not an array"));
  }
  const Json& dimensions = member(multiscale, "axes");
  Array array = array_of(node, axes_of(dimensions, node.array.at("shape").size()));
  describe(array, info);
  calibrate(multiscale, dataset, array.axes, info, warnings);
  if (member(member(group.attributes, "voxloom"), "color") == true && vx::has_axis(info, VX_C)) {
    info.flags |= VX_IMAGE_COLOR;
  }
  return array;
}

}  // namespace

bool has_metadata(const fs::path& folder) {
  return std::ranges::any_of(std::array{"zarr.json", ".zarray", ".zgroup", ".zattrs"},
                             [&](const char* name) {
                               std::error_code ignored;
                               return fs::is_regular_file(folder / name, ignored);
                             });
}

Image open_image(const fs::path& folder, int64_t level, vx_image_info& info,
                 const vx_sink* warnings) {
  if (!has_metadata(folder)) {
    throw vx::file_error(
        "it is not a folder with Zarr metadata (zarr.json, .zgroup or .zarray); if it was being "
        "written or copied, that did not finish");
  }
  try {
    Image image;
    Files& files = image.metadata_files;
    const Node node = only_image(folder, files);
    if (node.array.is_null()) {
      image.array = open_level(node, level, files, info, warnings);
    } else {
      require_level(level, 1);
      image.array = open_plain(node, info);
    }
    require_some_chunks(image.array);
    std::ranges::sort(files);
    files.erase(std::unique(files.begin(), files.end()), files.end());
    return image;
  } catch (const Json::exception& error) {
    throw vx::file_error(vx::text("its metadata is damaged: ", error.what()));
  } catch (const fs::filesystem_error& error) {
    throw vx::file_error(vx::text(error.path1().string(), ": ", error.code().message()));
  }
}

}  // namespace zarr
