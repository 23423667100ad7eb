// MetaImage, with the pixels in the header's file or in one other. ITK's MetaIO prints what
// it finds wrong and overruns its buffers on damaged headers, so it is not used.
#include <bit>
#include <iomanip>

#include "formats.hpp"
#include "headed_file.hpp"
#include "storage/fields.hpp"
#include "storage/geometry.hpp"
#include "storage/pixel_reader.hpp"
#include "storage/space.hpp"

namespace itk_formats {
namespace {

/// By vx_type.
constexpr auto element_types = std::to_array<std::string_view>(
    {"", "MET_UCHAR", "MET_CHAR", "MET_USHORT", "MET_SHORT", "MET_UINT", "MET_INT",
     "MET_ULONG_LONG", "MET_LONG_LONG", "MET_FLOAT", "MET_DOUBLE"});
constexpr std::array dimensions = {VX_X, VX_Y, VX_Z, VX_T};
constexpr bool big_endian = std::endian::native == std::endian::big;

/// The lines up to ElementDataFile, which is always the last.
std::string header_of(const storage::File& file) {
  constexpr int64_t longest_header = 1 << 20;
  const std::string head = file.head(longest_header);
  const size_t last_line = head.find("\nElementDataFile");
  if (last_line == std::string::npos) {
    throw vx::file_error(
        head.empty() ? "it is empty"
                     : "it is cut short, or no MetaImage file: it has no ElementDataFile line");
  }
  return head.substr(0, std::min(head.find('\n', last_line + 1), head.size() - 1) + 1);
}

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

bool is_true(const storage::Fields& fields, const std::string& key, bool absent) {
  return fields.has(key) ? fields.text(key).find_first_of("Tt1") == 0 : absent;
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

void describe(const storage::Fields& fields, vx_image_info& info, const vx_sink* warnings) {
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

class Reader {
 public:
  Reader(const vx_host* host, const vx::File& file, vx_image_info& info, const vx_sink* warnings) {
    const auto own = std::make_shared<storage::File>(file.path(), O_RDONLY);
    const std::string header = header_of(*own);
    const storage::Fields fields(header);
    check_lines(header);
    describe(fields, info, warnings);
    storage::StoredPixels stored{own, std::ssize(header)};
    locate(file.path(), fields, info, stored);
    pixels_.emplace(host, info, storage::interleaved_order, stored);
  }

  void read(const vx_region& region, void* pixels) { pixels_->read(region, pixels); }
  [[nodiscard]] const std::vector<std::filesystem::path>& companions() const { return companions_; }

 private:
  /// `stored` starts as what follows the header.
  void locate(const std::filesystem::path& path, const storage::Fields& fields,
              const vx_image_info& info, storage::StoredPixels& stored) {
    const std::string name = fields.text("ElementDataFile");
    if (!is_true(fields, "BinaryData", true) || name.starts_with("LIST") ||
        name.find('%') != std::string::npos) {
      throw vx::file_error("its pixels are text or lie in several files; save it as one .mha file");
    }
    if (strcasecmp(name.c_str(), "LOCAL") != 0) {
      companions_.push_back(storage::companion_path(path, name));
      stored = {storage::open_data_file(companions_.back())};
    }
    stored.swapped = big_endian != is_true(fields, "BinaryDataByteOrderMSB",
                                           is_true(fields, "ElementByteOrderMSB", big_endian));
    const bool compressed = is_true(fields, "CompressedData", false);
    stored.compression = compressed ? storage::Compression::deflate : storage::Compression::none;
    // A HeaderSize of -1 means that the pixels end the file.
    const auto skipped = fields.number<int64_t>("HeaderSize", 0);
    if (skipped > 0) {
      stored.start = skipped;
    } else if (skipped == -1 && !compressed) {
      stored.start = std::max(
          stored.start, vx::cast<int64_t>(stored.file->size() - storage::promised_bytes(info)));
    }
  }

  std::vector<std::filesystem::path> companions_;
  std::optional<storage::PixelReader> pixels_;
};

struct MetaHeader {
  static constexpr const char* detached_extension = ".mhd";
  static constexpr const char* compressed_extension = ".zraw";
  static constexpr storage::Framing framing = storage::Framing::zlib;

  static std::string text(const vx_image_info& info, const DataPlace& data) {
    const int spatial = vx::spatial_rank(info);
    const int rank = vx::has_axis(info, VX_T) ? 4 : spatial;
    const double scale = vx::millimetres(info.unit);
    std::string text = vx::text("ObjectType = Image\nNDims = ", rank, "\nBinaryData = True\n",
                                "BinaryDataByteOrderMSB = ", big_endian ? "True" : "False",
                                "\nCompressedData = ", data.compressed ? "True\n" : "False\n");
    if (data.compressed) {
      constexpr int most_digits = 19;
      text +=
          vx::text("CompressedDataSize = ", std::setw(most_digits), data.compressed_bytes, '\n');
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
};

}  // namespace

vx_format metaimage_format() {
  static constexpr auto extensions = std::to_array<const char*>({".mha", ".mhd", nullptr});
  vx_format format = headed_format<Reader, MetaHeader>(
      "metaimage", "MetaImage, in one file or two.", extensions.data());
  format.probe = [](vx_bytes head) -> uint32_t {
    return storage::text_of(head).starts_with("ObjectType = Image");
  };
  return format;
}

}  // namespace itk_formats
