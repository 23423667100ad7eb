#include "metaimage_header.hpp"

#include <iomanip>

#include "storage/geometry.hpp"
#include "storage/space.hpp"

namespace itk_formats {
namespace {

/// By vx_type.
constexpr auto element_types = std::to_array<std::string_view>(
    {"", "MET_UCHAR", "MET_CHAR", "MET_USHORT", "MET_SHORT", "MET_UINT", "MET_INT",
     "MET_ULONG_LONG", "MET_LONG_LONG", "MET_FLOAT", "MET_DOUBLE"});
constexpr std::array dimensions = {VX_X, VX_Y, VX_Z, VX_T};

using Keys = std::initializer_list<const char*>;

/// Of the first of these names for one field that the header has. Empty if it has none.
template <class T>
std::vector<T> numbers_of(const storage::Fields& fields, Keys keys, size_t count) {
  const auto* key = std::ranges::find_if(keys, [&](const char* one) { return fields.has(one); });
  if (key == keys.end()) {
    return {};
  }
  std::vector<T> numbers;
  std::istringstream words(fields.text(*key));
  for (std::string word; numbers.size() < count && words >> word;) {
    const auto number = storage::number_in<double>(word.substr(word.starts_with('+') ? 1 : 0));
    if (!number || static_cast<double>(vx::cast<T>(*number)) != *number) {
      break;
    }
    numbers.push_back(vx::cast<T>(*number));
  }
  if (numbers.size() < count) {
    throw vx::file_error(
        vx::text("its header is damaged: ", *key, " is '", fields.text(*key).substr(0, 80), "'"));
  }
  return numbers;
}

/// A line that has lost its sign could be one that matters.
void check_lines(const std::string& header) {
  std::istringstream lines(header);
  for (std::string line; std::getline(lines, line);) {
    if (!storage::trimmed(line).empty() && line.find('=') == std::string::npos) {
      throw vx::file_error("its header is damaged: a line is not of the form 'key = value'");
    }
  }
}

vx_type element_type(std::string name) {
  name = name.substr(0, name.find("_ARRAY"));
  // MetaIO's long has 32 bits on every machine.
  name = name == "MET_LONG" ? "MET_INT" : name == "MET_ULONG" ? "MET_UINT" : name;
  const vx_type type = std::ranges::find(element_types, name) - element_types.begin();
  if (!vx::is_type(type)) {
    throw vx::file_error("its ElementType is '" + name + "'; save integers, float32 or float64");
  }
  return type;
}

void read_shape(const storage::Fields& fields, size_t rank, vx_image_info& info) {
  const auto lengths = numbers_of<int64_t>(fields, {"DimSize"}, rank);
  if (lengths.empty()) {
    throw vx::file_error("its header is damaged: it has no DimSize");
  }
  for (size_t axis = 0; axis < rank; ++axis) {
    vx::set_axis(info, dimensions.at(axis), lengths[axis]);
  }
  if (const auto channels = fields.number<int64_t>("ElementNumberOfChannels", 1); channels != 1) {
    vx::set_axis(info, VX_C, channels);
  }
}

}  // namespace

std::string meta_header_of(const storage::File& file) {
  constexpr int64_t longest_header = 1 << 20;
  const std::string head = file.head(longest_header);
  const size_t last_line = head.find("\nElementDataFile");
  if (last_line == std::string::npos) {
    throw vx::file_error(
        head.empty() ? "it is empty"
                     : "it is cut short, or no MetaImage file: it has no ElementDataFile line");
  }
  std::string header =
      head.substr(0, std::min(head.find('\n', last_line + 1), head.size() - 1) + 1);
  check_lines(header);
  return header;
}

void read_meta_header(const storage::Fields& fields, vx_image_info& info, const vx_sink* warnings) {
  const auto rank = fields.number<int64_t>("NDims", 0);
  if (rank < 1 || rank > std::ssize(dimensions)) {
    throw vx::file_error(vx::text("its NDims is ", rank, ", and can be 1 to 4: x, y, z and time"));
  }
  info.type = element_type(fields.text("ElementType"));
  read_shape(fields, rank, info);
  auto spacing = numbers_of<double>(fields, {"ElementSpacing", "ElementSize"}, rank);
  auto origin = numbers_of<double>(fields, {"ImagePosition", "Origin", "Offset", "Position"}, rank);
  const auto matrix =
      numbers_of<double>(fields, {"TransformMatrix", "Rotation", "Orientation"}, rank * rank);
  spacing.resize(rank, 1);
  origin.resize(rank, 0);
  storage::Space space;
  for (int axis = 0; axis < vx::spatial_rank(info); ++axis) {
    space.origin[axis] = origin[axis];
    for (int row = 0; row < vx::spatial_rank(info); ++row) {
      double& step = space.steps[axis][row];
      step = (matrix.empty() ? step : matrix[axis * rank + row]) * spacing[axis];
    }
  }
  const auto unit =
      storage::length_unit(fields.text("DistanceUnits")).value_or(storage::LengthUnit{VX_UNIT_MM});
  info.unit = unit.unit;
  storage::place(info, space.scaled({unit.factor, unit.factor, unit.factor}), warnings);
  if (vx::has_axis(info, VX_T)) {
    info.time_step = std::abs(spacing[3]);
    storage::drop_filler_z(info);
  }
}

std::string MetaHeader::text(const vx_image_info& info, const DataPlace& data) {
  const int spatial = vx::spatial_rank(info);
  const int rank = vx::has_axis(info, VX_T) ? 4 : spatial;
  const double scale = vx::millimetres(info.unit);
  std::string text = vx::text("ObjectType = Image\nNDims = ", rank, "\nBinaryData = True\n",
                              "BinaryDataByteOrderMSB = ", big_endian ? "True" : "False",
                              "\nCompressedData = ", data.compressed ? "True\n" : "False\n");
  if (data.compressed) {
    constexpr int most_digits = 19;
    text += vx::text("CompressedDataSize = ", std::setw(most_digits), data.compressed_bytes, '\n');
  }
  const auto add = [&](const char* key, int count, const auto& value) {
    text += vx::text(key, " =");
    for (int index = 0; index < count; ++index) {
      text += ' ' + storage::number_text(static_cast<double>(value(index)));
    }
    text += '\n';
  };
  add("TransformMatrix", rank * rank, [&](int index) {
    const auto [axis, row] = std::div(index, rank);
    return std::max(axis, row) < 3 ? storage::direction_of(info, axis)[row] : axis == row ? 1 : 0;
  });
  add("Offset", rank, [&](int axis) { return axis < spatial ? info.origin[axis] * scale : 0; });
  add("ElementSpacing", rank, [&](int axis) {
    return axis < spatial                    ? info.spacing[axis] * scale
           : axis == 3 && info.time_step > 0 ? info.time_step
                                             : 1;
  });
  add("DimSize", rank, [&](int axis) { return info.shape[dimensions[axis]]; });
  if (info.shape[VX_C] > 1) {
    text += vx::text("ElementNumberOfChannels = ", info.shape[VX_C], '\n');
  }
  return text + vx::text("ElementType = ", element_types[info.type],
                         "\nElementDataFile = ", data.file.empty() ? "LOCAL" : data.file, '\n');
}

}  // namespace itk_formats
