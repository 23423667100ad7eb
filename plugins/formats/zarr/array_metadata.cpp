// An array's layout, from its .zarray or zarr.json.
#include <bit>
#include <charconv>
#include <numeric>

#include <voxloom/sdk/file.hpp>

#include "node.hpp"

namespace zarr {
namespace {

constexpr bool little_endian = std::endian::native == std::endian::little;

PerAxis lengths_of(const Json& list, const std::vector<int>& axes, std::string_view what) {
  PerAxis lengths = ones;
  long double count = 1;
  bool valid = list.is_array() && list.size() == axes.size();
  for (size_t index = 0; valid && index < axes.size(); ++index) {
    valid = list[index].is_number_unsigned() && list[index] != 0 &&
            (count *= list[index].get<uint64_t>()) < 0x1p58;
    lengths[axes[index]] = valid ? list[index].get<int64_t>() : 1;
  }
  if (!valid) {
    throw vx::file_error(vx::text("its ", what, " ", list.dump(), " is not valid: it must be ",
                                  axes.size(), " positive lengths of a size that can be stored"));
  }
  return lengths;
}

/// `order` is slowest first.
PerAxis strides_of(const PerAxis& lengths, std::vector<int> order) {
  vx_region box{};
  std::ranges::copy(lengths, box.extent);
  std::ranges::reverse(order);
  return storage::strides_of(box, order);
}

Codec codec_named(const Json& name) {
  constexpr auto codecs =
      std::to_array<std::pair<std::string_view, Codec>>({{"blosc", Codec::blosc},
                                                         {"zstd", Codec::zstd},
                                                         {"gzip", Codec::gzip},
                                                         {"zlib", Codec::zlib},
                                                         {"crc32c", Codec::crc32c}});
  for (const auto& [known, codec] : codecs) {
    if (name == known || name == vx::text("numcodecs.", known)) {
      return codec;
    }
  }
  throw unsupported("codec", name);
}

template <class T>
T fill_value(const Json& value) {
  if (value.is_null() || value.is_boolean()) {
    return value == true ? 1 : 0;
  }
  if (value.is_number_unsigned()) {
    return vx::cast<T>(value.get<uint64_t>());
  }
  if (value.is_number()) {
    return value.is_number_float() ? vx::cast<T>(value.get<double>())
                                   : vx::cast<T>(value.get<int64_t>());
  }
  if constexpr (std::is_floating_point_v<T>) {
    const auto text = value.get<std::string>();
    const char* end = text.data() + text.size();
    std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t> bits = 0;
    if (text.starts_with("0x") && std::from_chars(text.data() + 2, end, bits, 16).ptr == end) {
      return std::bit_cast<T>(bits);
    }
    if (T number = 0; std::from_chars(text.data(), end, number).ptr == end) {
      return number;
    }
  }
  throw unsupported("fill value", value);
}

void set_type(Array& array, const std::string& name, const Json& stated) {
  array.boolean = name == "bool";
  array.type = array.boolean ? vx_type{VX_UINT8} : vx::type_named(name);
  if (array.type == VX_NO_TYPE) {
    throw unsupported("data type", stated);
  }
}

void set_separator(Array& array, const Json& separator, char otherwise) {
  if (!separator.is_null() && separator != "/" && separator != ".") {
    throw unsupported("key separator", separator);
  }
  array.key_separator = separator.is_null() ? otherwise : separator.get<std::string>()[0];
}

void parse_version_2(const Json& json, Array& array) {
  const Json& stated = json.at("dtype");
  const std::string type = stated.is_string() ? stated.get<std::string>() : "";
  const std::map<char, std::string> kinds = {{'u', "uint"}, {'i', "int"}, {'f', "float"}};
  std::string name = type.ends_with("b1") ? "bool" : "";
  if (type.size() == 3 && kinds.contains(type[1])) {
    name = kinds.at(type[1]) + std::to_string(8 * (type[2] - '0'));
  }
  set_type(array, name, stated);
  array.swapped = type[0] == (little_endian ? '>' : '<');
  array.chunk = lengths_of(json.at("chunks"), array.axes, "chunk shape");
  std::vector<int> order = array.axes;
  if (json.at("order") == "F") {
    std::ranges::reverse(order);
  } else if (json.at("order") != "C") {
    throw unsupported("order", json.at("order"));
  }
  array.strides = strides_of(array.chunk, order);
  for (const Json& filter : member(json, "filters")) {
    array.codecs.push_back(codec_named(filter.at("id")));
  }
  if (const Json& compressor = member(json, "compressor"); !compressor.is_null()) {
    array.codecs.push_back(codec_named(compressor.at("id")));
  }
  // Stores from before that key have nested chunks without saying so.
  std::error_code ignored;
  const bool is_nested =
      array.axes.size() > 1 && std::filesystem::is_directory(array.folder / "0", ignored);
  set_separator(array, member(json, "dimension_separator"), is_nested ? '/' : '.');
}

/// An extension point is a name, or an object with one.
Json name_of(const Json& entry) { return entry.is_string() ? entry : entry.at("name"); }

const Json& setting(const Json& entry, const char* name) {
  return member(member(entry, "configuration"), name);
}

std::vector<int> transposed(const std::vector<int>& order, const Json& permutation) {
  if (permutation.is_string()) {
    return permutation == "F" ? std::vector(order.rbegin(), order.rend()) : order;
  }
  const auto places = permutation.get<std::vector<size_t>>();
  std::vector<size_t> identity(order.size());
  std::iota(identity.begin(), identity.end(), 0);
  if (!std::ranges::is_permutation(places, identity)) {
    throw vx::file_error(vx::text("its transpose order ", permutation.dump(), " is not valid"));
  }
  std::vector<int> result(order.size());
  std::ranges::transform(places, result.begin(), [&](size_t place) { return order[place]; });
  return result;
}

bool is_swapped(const Json& codec) {
  return setting(codec, "endian") == (little_endian ? "big" : "little");
}

/// Turns the array's chunks into shards of smaller chunks.
void parse_sharding(const Json& codec, const std::vector<int>& order, Array& array) {
  const PerAxis shard = array.chunk;
  array.chunk = lengths_of(setting(codec, "chunk_shape"), order, "inner chunk shape");
  Sharding& sharding = array.sharding.emplace();
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    if (shard[axis] % array.chunk[axis] != 0) {
      throw vx::file_error("its metadata is damaged: its chunks do not divide its shards");
    }
    sharding.chunks[axis] = shard[axis] / array.chunk[axis];
  }
  sharding.strides = strides_of(sharding.chunks, order);
  sharding.index_at_end = setting(codec, "index_location") != "start";
  for (const Json& step : setting(codec, "index_codecs")) {
    if (name_of(step) == "bytes") {
      sharding.index_swapped = is_swapped(step);
    } else if (name_of(step) == "crc32c") {
      sharding.index_codecs.push_back(Codec::crc32c);
    } else {
      throw unsupported("index codec", name_of(step));
    }
  }
}

void parse_codecs(const Json& codecs, std::vector<int> order, Array& array) {
  for (const Json& codec : codecs) {
    const Json& name = name_of(codec);
    if (name == "transpose") {
      order = transposed(order, setting(codec, "order"));
    } else if (name == "bytes") {
      array.swapped = is_swapped(codec);
    } else if (name != "sharding_indexed") {
      array.codecs.push_back(codec_named(name));
    } else if (array.sharding || &codec != &codecs.back()) {
      throw vx::file_error(
          "shards that are nested, or encoded as a whole, are not supported; convert it with "
          "zarr-python");
    } else {
      parse_sharding(codec, order, array);
      parse_codecs(codec.at("configuration").at("codecs"), order, array);
      return;
    }
  }
  array.strides = strides_of(array.chunk, order);
}

void refuse_unknown_fields(const Json& json) {
  constexpr std::array<std::string_view, 11> known = {
      "zarr_format",        "node_type",  "shape",  "data_type",  "chunk_grid",
      "chunk_key_encoding", "fill_value", "codecs", "attributes", "storage_transformers",
      "dimension_names"};
  for (const auto& [name, value] : json.items()) {
    if (std::ranges::count(known, name) == 0 && !value.is_null() &&
        member(value, "must_understand") != false) {
      throw unsupported("field", name);
    }
  }
}

void parse_version_3(const Json& json, Array& array) {
  refuse_unknown_fields(json);
  set_type(array, name_of(json.at("data_type")).get<std::string>(), json.at("data_type"));
  if (const Json& transformers = member(json, "storage_transformers"); !transformers.empty()) {
    throw unsupported("storage transformer", transformers);
  }
  const Json& grid = json.at("chunk_grid");
  if (name_of(grid) != "regular") {
    throw unsupported("chunk grid", name_of(grid));
  }
  array.chunk = lengths_of(setting(grid, "chunk_shape"), array.axes, "chunk shape");
  const Json& keys = json.at("chunk_key_encoding");
  if (name_of(keys) != "default" && name_of(keys) != "v2") {
    throw unsupported("chunk key encoding", name_of(keys));
  }
  array.key_prefix = name_of(keys) == "v2" ? "" : "c";
  set_separator(array, setting(keys, "separator"), name_of(keys) == "v2" ? '.' : '/');
  parse_codecs(json.at("codecs"), array.axes, array);
}

}  // namespace

Array array_of(const Node& node, const std::vector<int>& axes) {
  Array array;
  array.folder = node.folder;
  array.axes = axes;
  array.shape = lengths_of(node.array.at("shape"), axes, "shape");
  (node.version_3 ? parse_version_3 : parse_version_2)(node.array, array);
  constexpr size_t most_codecs = 16;
  if (array.codecs.size() + (array.sharding ? array.sharding->index_codecs.size() : 0) >
      most_codecs) {
    throw vx::file_error(vx::text("its metadata lists more than ", most_codecs, " codecs"));
  }
  if (array.chunk_bytes() > largest_chunk_bytes) {
    throw vx::file_error(vx::text("its chunks of ", array.chunk_bytes(),
                                  " bytes are too large; rechunk it to 2 GB or less"));
  }
  vx::with_type(array.type, [&]<class T>(T) {
    const T value = fill_value<T>(member(node.array, "fill_value"));
    std::memcpy(array.fill.data(), &value, sizeof(T));
  });
  return array;
}

}  // namespace zarr
