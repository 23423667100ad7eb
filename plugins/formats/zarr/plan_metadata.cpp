// The JSON of a plan: OME-NGFF 0.4 in Zarr v2, or 0.5 in Zarr v3.
#include <bit>

#include <nlohmann/json.hpp>

#include "plan.hpp"

namespace zarr {
namespace {

using Json = nlohmann::json;

constexpr bool little_endian = std::endian::native == std::endian::little;

template <class Function>
Json per_dimension(const Array& array, const Function& value) {
  Json list = Json::array();
  for (const int axis : array.axes) {
    list.push_back(value(axis));
  }
  return list;
}

Json lengths(const Array& array, const PerAxis& values) {
  return per_dimension(array, [&](int axis) { return values[axis]; });
}

std::string axis_name(int axis) { return std::string(vx::axis_letters.substr(axis, 1)); }

Json compressor_2(Codec codec) {
  if (codec == Codec::blosc) {
    return {{"id", "blosc"},
            {"cname", "zstd"},
            {"clevel", blosc_level},
            {"shuffle", 1},
            {"blocksize", 0}};
  }
  return codec == Codec::zstd ? Json{{"id", "zstd"}, {"level", zstd_level}}
                              : Json{{"id", "gzip"}, {"level", gzip_level}};
}

Json array_2(const Array& array) {
  const int64_t bytes = vx::type_bytes(array.type);
  const char* order = little_endian ? "<" : ">";
  return {{"zarr_format", 2},
          {"shape", lengths(array, array.shape)},
          {"chunks", lengths(array, array.chunk)},
          {"dtype", vx::text(bytes == 1 ? "|" : order, vx::type_name(array.type)[0], bytes)},
          {"compressor", array.codecs.empty() ? Json() : compressor_2(array.codecs[0])},
          {"fill_value", 0},
          {"filters", nullptr},
          {"order", "C"},
          {"dimension_separator", "/"}};
}

Json named(const char* name, const Json& configuration) {
  return {{"name", name}, {"configuration", configuration}};
}

Json compressor_3(Codec codec, vx_type type) {
  if (codec == Codec::blosc) {
    return named("blosc", {{"cname", "zstd"},
                           {"clevel", blosc_level},
                           {"shuffle", "shuffle"},
                           {"typesize", vx::type_bytes(type)},
                           {"blocksize", 0}});
  }
  return codec == Codec::zstd ? named("zstd", {{"level", zstd_level}, {"checksum", true}})
                              : named("gzip", {{"level", gzip_level}});
}

Json array_3(const Array& array) {
  Json codecs = Json::array({named("bytes", {{"endian", little_endian ? "little" : "big"}})});
  for (const Codec codec : array.codecs) {
    codecs.push_back(compressor_3(codec, array.type));
  }
  return {{"zarr_format", 3},
          {"node_type", "array"},
          {"shape", lengths(array, array.shape)},
          {"data_type", vx::type_name(array.type)},
          {"chunk_grid", named("regular", {{"chunk_shape", lengths(array, array.chunk)}})},
          {"chunk_key_encoding", named("default", {{"separator", "/"}})},
          {"fill_value", 0},
          {"codecs", codecs},
          {"dimension_names", per_dimension(array, axis_name)},
          {"attributes", Json::object()}};
}

Json axis_of(const vx_image_info& info, int axis) {
  constexpr std::array types = {"space", "space", "space", "channel", "time"};
  constexpr std::array units = {"", "millimeter", "micrometer", "nanometer"};
  Json result = {{"name", axis_name(axis)}, {"type", types[axis]}};
  if (axis <= VX_Z && info.unit != VX_UNIT_NONE) {
    result["unit"] = units.at(info.unit);
  } else if (axis == VX_T && info.time_step > 0) {
    result["unit"] = "second";
  }
  return result;
}

Json dataset_of(const Plan& plan, const Level& level) {
  const vx_image_info& info = plan.info;
  const Json scale = per_dimension(level.array, [&](int axis) {
    if (axis <= VX_Z) {
      return info.spacing[axis] * level.factors[axis];
    }
    return axis == VX_T && info.time_step > 0 ? info.time_step : 1;
  });
  // A voxel lies at the centre of its block, unless it is a copy of the block's first.
  const double shift = plan.downsampling == Downsampling::nearest ? 0 : 0.5;
  const Json translation = per_dimension(level.array, [&](int axis) {
    return axis > VX_Z ? 0
                       : info.origin[axis] + shift * (level.factors[axis] - 1) * info.spacing[axis];
  });
  return {{"path", level.array.folder.filename().string()},
          {"coordinateTransformations",
           Json::array({{{"type", "scale"}, {"scale", scale}},
                        {{"type", "translation"}, {"translation", translation}}})}};
}

Json attributes_of(const Plan& plan) {
  constexpr std::array methods = {"mean", "mode", "nearest"};
  Json multiscale = {{"name", "image"},
                     {"type", methods.at(static_cast<size_t>(plan.downsampling))},
                     {"axes", per_dimension(plan.levels[0].array,
                                            [&](int axis) { return axis_of(plan.info, axis); })}};
  for (const Level& level : plan.levels) {
    multiscale["datasets"].push_back(dataset_of(plan, level));
  }
  Json attributes;
  if (plan.version_3) {
    attributes["ome"] = {{"version", "0.5"}, {"multiscales", Json::array({multiscale})}};
  } else {
    multiscale["version"] = "0.4";
    attributes["multiscales"] = Json::array({multiscale});
  }
  if ((plan.info.flags & VX_IMAGE_COLOR) != 0) {
    attributes["voxloom"]["color"] = true;
  }
  return attributes;
}

}  // namespace

std::vector<std::pair<std::string, std::string>> metadata_files(const Plan& plan) {
  std::vector<std::pair<std::string, std::string>> files;
  const auto add = [&](const std::string& name, const Json& json) {
    files.emplace_back(name, json.dump(2) + '\n');
  };
  for (const Level& level : plan.levels) {
    add(level.array.folder.filename().string() + (plan.version_3 ? "/zarr.json" : "/.zarray"),
        plan.version_3 ? array_3(level.array) : array_2(level.array));
  }
  if (plan.version_3) {
    add("zarr.json",
        {{"zarr_format", 3}, {"node_type", "group"}, {"attributes", attributes_of(plan)}});
  } else {
    add(".zgroup", {{"zarr_format", 2}});
    add(".zattrs", attributes_of(plan));
  }
  return files;
}

}  // namespace zarr
